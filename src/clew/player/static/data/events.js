// The events of a trace, as `clew.search.events` numbers them, and their sentences.

import { capitalized, rounded, shortened } from "../ui/format.js";

export const [REACH, ENTER, BACK, PRUNE, DEDUCE, GOAL] = [0, 1, 2, 3, 4, 5];
export const NOTHING = -1;

const LONGEST_IN_SENTENCE = 48;

/** The step that a move such as "northeast" names, or [0, 0]. */
export function stepOf(word = "") {
  const along = (less, more) => word.includes(more) - word.includes(less);
  return [along("north", "south"), along("west", "east")];
}

/** In parts. A problem's label gets no capital, but is shown as its author wrote it. */
export function sentence({ events, words, board }, index, labelOf) {
  const label = (node) => (node === NOTHING ? "" : labelOf(node));
  const [phrase, move = ""] = [words[events.phrase[index]], words[events.move[index]]];
  const facts = {
    state: () => label(events.node[index]),
    parent: () => label(events.parent[index]),
    move: () => (board && phrase.startsWith("{move}") ? capitalized(move) : move),
    cost: () => rounded(events.cost[index]),
  };
  return capitalized(phrase)
    .split(/\{(state|parent|move|cost)\}/)
    .map((part, place) =>
      place % 2
        ? { text: shortened(facts[part](), LONGEST_IN_SENTENCE), isLabel: part !== "cost" }
        : { text: part, isLabel: false },
    );
}

"""Algorithm X near the leaves, where most of the work is, with each option packed in a word.

There a move hides most of the options, so it is quicker to copy those that stay. They are counted
for all items at once, in counters that keep each of their bits in a word.
"""

from clew.constraints.cover.workspace import MOST_WORD_OPTIONS, WORD_ITEMS, Level, Workspace
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper


@helper
def can_pack(space: Workspace, level: Level) -> bool:
    if space.matrix.has_colors or level.active + level.active_secondary > WORD_ITEMS:
        return False
    nodes = 0
    for rank in range(level.active):
        nodes += as_int64(space.sizes[space.order[rank]])
    return nodes <= MOST_WORD_OPTIONS


@helper
def pack(space: Workspace, level: Level) -> None:
    """Primary items get their bits in order, so that ties fall alike however `order` has danced."""
    matrix, order = space.matrix, space.order
    for rank in range(level.active):
        earlier = 0
        for other in range(level.active):
            earlier += order[other] < order[rank]
        space.bits[order[rank]] = 1 << as_int64(earlier)
    for rank in range(level.active_secondary):
        space.bits[order[matrix.primaries + rank]] = 1 << level.active + rank
    level.is_packed, level.first_word, level.end_word = True, 0, 0
    level.uncovered = ~(-1 << level.active)
    for rank in range(level.active):
        start, bit = as_int64(matrix.starts[order[rank]]), space.bits[order[rank]]
        for place in range(start, start + space.sizes[order[rank]]):
            option = unsigned(matrix.options[space.sets[place]])
            word = _word_of(space, option)
            if word & -word == bit:  # Each is listed once, under its first item.
                space.words[level.end_word], space.word_options[level.end_word] = word, option
                level.end_word += 1
    space.progress[0].work += 32 * level.end_word


@helper
def _word_of(space: Workspace, option: int) -> int:
    """Without colours, all the items of an active option are active."""
    matrix, word = space.matrix, 0
    for node in range(unsigned(matrix.firsts[option]), unsigned(matrix.firsts[option + 1])):
        word |= as_int64(space.bits[unsigned(matrix.items[unsigned(node)])])
    return word


@helper
def keep_compatible(space: Workspace, parent: Level, level: Level) -> None:
    words, options = space.words, space.word_options
    chosen, end = _word_of(space, level.option), unsigned(parent.end_word)
    level.first_word, level.uncovered = end, parent.uncovered & ~chosen
    for index in range(unsigned(parent.first_word), unsigned(parent.end_word)):
        word = words[unsigned(index)]
        words[unsigned(end)], options[unsigned(end)] = word, options[unsigned(index)]
        end += as_int64(word & chosen == 0)
    level.end_word = end
    space.progress[0].work += parent.end_word - parent.first_word


@helper
def offer_fewest(space: Workspace, level: Level) -> None:
    """List the options of the primary item that has fewest, counting up to 64."""
    words, first, end = space.words, unsigned(level.first_word), unsigned(level.end_word)
    reached = 0
    for index in range(first, end):
        reached |= words[unsigned(index)]
    if level.uncovered & ~reached:
        return
    ones = twos = fours = eights = sixteens = thirty_twos = more = 0
    for index in range(first, end):
        carry = as_int64(words[unsigned(index)])
        ones, carry = ones ^ carry, ones & carry
        twos, carry = twos ^ carry, twos & carry
        fours, carry = fours ^ carry, fours & carry
        eights, carry = eights ^ carry, eights & carry
        sixteens, carry = sixteens ^ carry, sixteens & carry
        thirty_twos, carry = thirty_twos ^ carry, thirty_twos & carry
        more |= carry
    fewest = as_int64(level.uncovered)
    for plane in (more, thirty_twos, sixteens, eights, fours, twos, ones):
        fewest = fewest & ~plane or fewest
    item, count = fewest & -fewest, unsigned(level.end_choice)
    for index in range(first, end):
        space.choices[unsigned(count)] = space.word_options[unsigned(index)]
        count += as_int64(words[unsigned(index)] & item != 0)
    level.end_choice = count

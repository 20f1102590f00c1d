// Maps and mazes: draw on one, and see the route follow.

import { el, fill, isTaken, write } from "../player/dom.js";
import { capitalized, counted, rounded } from "../player/figures.js";
import { TOOLS } from "./brushes.js";
import {
  button,
  checkbox,
  field,
  group,
  isUndo,
  number,
  row,
  say,
  select,
  setOptions,
  statusLine,
  workbench,
} from "./controls.js";
import { Drawing, sampleMap } from "./drawing.js";
import { MapCanvas } from "./map_canvas.js";
import { MapFile } from "./map_file.js";
import { mapMaker } from "./map_maker.js";
import { coalesced } from "./server.js";
import { Sheet } from "./sheet.js";
import { remember } from "./store.js";
import { Unit } from "./unit.js";
import { startWatching } from "./watch.js";

const POLISHES = { shortcut: "Shortcuts", none: "None", repeat: "Repeat" };
const FAILURES = { none: "No route", stopped: "Stopped at the time limit, with nothing proved" };

export class MapView {
  #drawing;
  #canvas;
  #unit;
  #tool = "wall";
  #wantedMethod;
  #file;
  #sheet = new Sheet(() => this.#drawing.map);
  #reroute = coalesced(() => this.#route());

  #title = el("h2");
  #status = statusLine();
  #terrainCost = number(5, 2, 99, () => this.#pick("terrain"));
  #tools = Object.entries(TOOLS).map(([tool, label]) =>
    button(label, () => this.#pick(tool), { symbol: tool }),
  );
  #method = select({ astar: "A*" }, "astar", (method) => this.#choose(method));
  #polish = select(POLISHES, "shortcut", this.#reroute);
  #polishField = field("Polish", this.#polish);
  #diagonal = checkbox((diagonal) => this.#drawing.change({ diagonal }));
  #cutCorners = checkbox((cutCorners) => this.#drawing.change({ cutCorners }));
  #rules = row(field("Diagonals", this.#diagonal), field("Cut corners", this.#cutCorners));
  #thicken = button("Make the walls thick", () => this.#makeThick());
  #send = button("Send a unit", () => this.#toggleUnit());

  constructor(saved, method = "astar", mazes) {
    this.#wantedMethod = method;
    this.#drawing = new Drawing(saved ?? sampleMap(), this.#listener());
    this.#file = new MapFile(this.#drawing, this.#sheet);
    this.#unit = new Unit(this.#drawing, this.#sheet, {
      moved: () => this.#canvas.viewport.redraw(),
      told: (text, tone) => say(this.#status, text, tone),
    });
    const terrainCost = () =>
      this.#terrainCost.checkValidity() ? this.#terrainCost.valueAsNumber : 5;
    this.#canvas = new MapCanvas(this.#drawing, this.#unit, () => ({
      tool: this.#tool,
      terrainCost: terrainCost(),
    }));
    const { viewport, key, readout } = this.#canvas;
    const undo = button("Undo", () => this.#drawing.undo(), { symbol: "undo" });
    this.element = workbench({
      title: this.#title,
      status: this.#status,
      onWatch: () => this.#watch(),
      body: [viewport.element, el("footer.key", null, key, readout, viewport.zoomer)],
      groups: [
        group(
          "Draw",
          el("div.palette", null, this.#tools),
          row(field("Terrain’s cost", this.#terrainCost), undo),
        ),
        group(
          "Route",
          row(field("Method", this.#method), this.#polishField),
          this.#rules,
          this.#thicken,
          this.#send,
        ),
        this.#file.element,
        mapMaker(this.#drawing, mazes),
      ],
    });
    this.#pick("wall");
    this.#describe();
  }

  open(opened) {
    this.#file.open(opened);
  }

  enter() {
    return this.#reroute();
  }

  leave() {
    this.#unit.callBack();
  }

  onKey(event) {
    if (isTaken(event)) return;
    const tool = !event.ctrlKey && !event.metaKey && Object.keys(TOOLS)[event.key - 1];
    if (isUndo(event)) this.#drawing.undo();
    else if (tool) this.#pick(tool);
  }

  #listener() {
    const changed = () => {
      this.#canvas.viewport.redraw();
      queueMicrotask(this.#reroute); // Once the whole dab is painted.
    };
    return {
      changed,
      reshaded: () => this.#canvas.ground.refreshAll(),
      painted: (cell, cost) => {
        this.#sheet.edit(cell, cost);
        this.#canvas.ground.refresh([cell]);
        changed();
      },
      rebuilt: () => {
        this.#sheet.forget();
        this.#showRules();
        changed();
      },
      replaced: () => {
        this.#sheet.forget();
        this.#unit.callBack();
        this.#canvas.reload();
        this.#describe();
        changed();
      },
    };
  }

  #pick(tool) {
    this.#tool = tool;
    Object.keys(TOOLS).forEach((each, place) => (this.#tools[place].ariaPressed = each === tool));
  }

  #choose(method) {
    remember("map-method", (this.#wantedMethod = method));
    return this.#reroute();
  }

  #showRules() {
    const { diagonal, cutCorners, fences } = this.#drawing.map;
    this.#diagonal.checked = diagonal;
    Object.assign(this.#cutCorners, { checked: cutCorners, disabled: !diagonal });
    [this.#rules.hidden, this.#thicken.hidden] = [Boolean(fences), !fences];
    this.#polishField.hidden = this.#method.value !== "detour";
  }

  #describe() {
    const { name, rows, cols } = this.#drawing.map;
    fill(this.#title, name, el("span.aside", null, `${rows} × ${cols}`));
    this.#file.describe();
    this.#showRules();
  }

  async #route() {
    if (this.#unit.place || !this.element.isConnected) return;
    const { map } = this.#drawing;
    let route = { fault: "the route is not known" };
    try {
      route = await this.#sheet.ask("map-route", {
        method: this.#wantedMethod,
        polish: this.#polish.value,
      });
      setOptions(this.#method, route.choices.any, route.method);
    } finally {
      if (map === this.#drawing.map) {
        this.#canvas.showRoute(route.line, route.layers);
        this.#showRules();
        say(this.#status, report(route, map, this.#wantedMethod), route.line ? "" : "bad");
      }
    }
  }

  async #toggleUnit() {
    if (this.#unit.place) return this.#unit.callBack();
    write(this.#send, "Call the unit back");
    try {
      await this.#unit.send();
    } finally {
      if (!this.#unit.place) write(this.#send, "Send a unit");
      this.#reroute();
    }
  }

  async #makeThick() {
    this.#drawing.replace({
      ...(await this.#sheet.ask("maze-thicken")),
      name: this.#drawing.map.name,
    });
  }

  async #watch() {
    const choices = await this.#sheet.ask("map-choices");
    const { scene, ends, map } = this.#drawing;
    const board = { ...scene, shapes: ends }; // As it is shaded here, so that no colour changes.
    const search = async (chosen, options) => {
      const fields = { ...chosen, polish: this.#polish.value };
      return { ...(await this.#sheet.ask("map-watch", fields, options)), board };
    };
    await startWatching(map.name).offer(choices, search, this.#method.value);
  }
}

function report({ fault, line, status, moves, cost, expanded, method, choices }, map, wanted) {
  if (fault) return capitalized(fault);
  const lead = method in choices.shortest ? "Shortest route" : "A route";
  const found = line && `${lead}: ${counted(moves, "move")}, cost ${rounded(cost)}${map.unit}`;
  const obstacle = map.fences ? "thin walls" : "terrain";
  const instead = method === wanted ? "" : ` by A*, because of the ${obstacle}`;
  return `${found ?? FAILURES[status]} · ${counted(expanded, "cell")} expanded${instead}`;
}

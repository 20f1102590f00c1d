// Maps and mazes: draw on one, and see the route follow.

import { el, fill, isTaken, once, write } from "../../player/ui/dom.js";
import { capitalized, counted, rounded } from "../../player/ui/format.js";
import { TOOLS } from "./tools.js";
import {
  button,
  checkbox,
  field,
  group,
  number,
  row,
  say,
  select,
  setOptions,
  statusLine,
  layout,
} from "../shell/controls.js";
import { Crowd } from "./crowd.js";
import { Drawing, sampleMap } from "./model.js";
import { FloorPicker } from "./floor_picker.js";
import { historyKey, undoButtons } from "../work/history.js";
import { MapCanvas } from "./map_canvas.js";
import { MapFile } from "./map_file.js";
import { mapMaker } from "./map_maker.js";
import { clearError, showError } from "../shell/notices.js";
import { UserError } from "../shell/user_error.js";
import { coalesced } from "../shell/server.js";
import { Survey } from "./survey.js";
import { MapSync } from "./sync.js";
import { remember } from "../work/store.js";
import { Unit } from "./unit.js";
import { startWatching } from "../watch/watch.js";
import { Work } from "../work/work.js";

const POLISHES = { shortcut: "Shortcuts", none: "None", repeat: "Repeat" };
const PORTAL_HINT = "Drag between two cells, or click one and then another, on any floor.";
const FAILURES = { none: "No route", stopped: "Stopped at the time limit, with nothing proved" };

export class MapView {
  #drawing;
  #canvas;
  #unit;
  #crowd;
  #tool = "wall";
  #wantedMethod;
  #file;
  #floors;
  #survey;
  #sync = new MapSync(() => this.#drawing.map);
  #reroute = coalesced(() => this.#route());

  #title = el("h2");
  #status = statusLine();
  #terrainCost;
  #portalCost;
  #portalOptions;
  #isOneWay = checkbox();
  #news = ""; // Of the unit, until the map changes.
  #tools = Object.entries(TOOLS).map(([tool, label]) =>
    button(label, () => this.#pick(tool), { symbol: tool }),
  );
  #method = select({ astar: "A*" }, "astar", (method) => this.#choose(method));
  #polish = select(POLISHES, "shortcut", this.#reroute);
  #polishField = field("Polish", this.#polish);
  #diagonal = checkbox((diagonal) => this.#drawing.change({ diagonal }));
  #cutCorners = checkbox((cutCorners) => this.#drawing.change({ cutCorners }));
  #rules = row(field("Diagonals", this.#diagonal), field("Cut corners", this.#cutCorners));
  #thicken = button(
    "Make the walls thick",
    once(() => this.#makeThick()),
  );
  #send = button(
    "Send a unit",
    once(() => this.#toggleUnit()),
  );

  constructor(work, method = "astar", mazes) {
    this.#wantedMethod = method;
    this.#drawing = new Drawing(work ?? new Work("map", sampleMap()), this.#listener());
    this.#terrainCost = number(5, 0, mazes.maxCost, () => {
      clearError();
      this.#pick("terrain");
    });
    this.#portalCost = number(1, 0, mazes.maxCost, clearError);
    this.#terrainCost.step = this.#portalCost.step = "any";
    this.#portalOptions = el(
      "div.group",
      null,
      row(field("Portal’s cost", this.#portalCost), field("One way", this.#isOneWay)),
      el("p.aside", null, PORTAL_HINT),
    );
    this.#floors = new FloorPicker(this.#drawing);
    this.#survey = new Survey(this.#drawing, this.#sync, mazes.maxCost, {
      origin: () => this.#unit.place ?? this.#drawing.map.start,
      redraw: () => this.#canvas.showSurvey(),
    });
    this.#file = new MapFile(this.#drawing, this.#sync);
    this.#unit = new Unit(this.#drawing, this.#sync, {
      moved: () => this.#canvas.viewport.redraw(),
      stepped: () => queueMicrotask(this.#survey.update),
      told: (text, tone) => say(this.#status, text, tone),
    });
    this.#crowd = new Crowd(this.#drawing, this.#sync, {
      redraw: () => this.#canvas.showCrowd(),
      isShown: () => this.element.isConnected,
    });
    const overlays = { unit: this.#unit, crowd: this.#crowd, survey: this.#survey };
    this.#canvas = new MapCanvas(this.#drawing, overlays, (options) => this.#brush(options));
    const { viewport, key, readout } = this.#canvas;
    this.element = layout({
      title: this.#title,
      status: this.#status,
      onWatch: () => this.watch(),
      body: [viewport.element, el("footer.legend", null, key, readout, viewport.zoomer)],
      groups: [
        group(
          "Draw",
          el("div.palette", null, this.#tools),
          row(field("Terrain’s cost", this.#terrainCost), undoButtons(this.#drawing)),
          this.#portalOptions,
          this.#floors.element,
        ),
        group(
          "Route",
          row(field("Method", this.#method), this.#polishField),
          this.#rules,
          this.#thicken,
        ),
        group("Unit", this.#survey.controls, this.#send),
        group("Crowd", this.#crowd.controls),
        this.#file.element,
        mapMaker(this.#drawing, mazes),
      ],
    });
    this.#pick("wall");
    this.#describe();
  }

  get work() {
    return this.#drawing.work;
  }

  resume(work) {
    if (work.entry.id !== this.work.entry.id) this.#drawing.replace(work);
  }

  open(opened) {
    this.#file.open(opened);
  }

  enter() {
    this.#crowd.wake();
    return this.#reroute();
  }

  leave() {
    this.#unit.callBack();
  }

  onKey(event) {
    if (isTaken(event) || this.#floors.onKey(event)) return;
    if (event.key === "Escape") return this.#pick(this.#tool);
    const tool = !event.ctrlKey && !event.metaKey && Object.keys(TOOLS)[event.key - 1];
    const step = historyKey(event);
    if (step) event.preventDefault();
    if (step) this.#drawing[step]();
    else if (tool) this.#pick(tool);
    else this.#canvas.takeKey(event);
  }

  #brush({ isUsed } = {}) {
    const costIn = (box, tool, verb) => {
      if (box.checkValidity()) return box.valueAsNumber;
      if (isUsed && tool === this.#tool)
        showError(
          new UserError(`nothing was ${verb}, as a ${tool}’s cost is from 0 to ${box.max}`),
        );
      return null;
    };
    const cost = costIn(this.#portalCost, "portal", "joined");
    return {
      tool: this.#tool,
      terrainCost: costIn(this.#terrainCost, "terrain", "painted"),
      portal: cost === null ? null : { cost, isOneWay: this.#isOneWay.checked },
    };
  }

  #listener() {
    const changed = () => {
      this.#news = "";
      this.#canvas.viewport.redraw();
      queueMicrotask(this.#reroute); // Once the whole dab is painted.
      queueMicrotask(this.#survey.update);
      queueMicrotask(this.#crowd.wake);
    };
    return {
      changed: () => {
        this.#file.showQuery();
        changed();
      },
      reshaded: () => this.#canvas.refresh(),
      turned: () => {
        this.#canvas.showLevel();
        this.#showTitle();
      },
      painted: (cell, cost) => {
        this.#sync.edit(cell, cost);
        this.#canvas.refresh(cell);
        changed();
      },
      rebuilt: () => {
        this.#sync.forget();
        this.#showRules();
        changed();
      },
      replaced: () => {
        this.#sync.forget();
        this.#unit.callBack();
        this.#crowd.follow();
        this.#canvas.reload();
        this.#describe();
        changed();
      },
    };
  }

  #pick(tool) {
    [this.#tool, this.#drawing.loneEnd, this.#portalOptions.hidden] = [
      tool,
      null,
      tool !== "portal",
    ];
    this.#canvas.viewport.redraw();
    Object.keys(TOOLS).forEach((each, place) => (this.#tools[place].ariaPressed = each === tool));
  }

  #choose(method) {
    remember({ "map-method": (this.#wantedMethod = method) });
    return this.#reroute();
  }

  #showRules() {
    const { diagonal, cutCorners, fences, hex } = this.#drawing.map;
    this.#diagonal.checked = diagonal;
    Object.assign(this.#cutCorners, { checked: cutCorners, disabled: !diagonal });
    [this.#rules.hidden, this.#thicken.hidden] = [Boolean(fences || hex), !fences];
    this.#polishField.hidden = this.#method.value !== "detour";
  }

  #describe() {
    this.#showTitle();
    this.#survey.reload();
    this.#file.describe();
    this.#showRules();
  }

  #showTitle() {
    const { name, rows, cols, levels } = this.#drawing.map;
    const floor = levels ? `, floor ${this.#drawing.level} of 0 to ${levels - 1}` : "";
    fill(this.#title, name, el("span.aside", null, `${rows} × ${cols}${floor}`));
    this.#floors.show();
  }

  async #route() {
    if (this.#unit.place || !this.element.isConnected) return;
    const { map } = this.#drawing;
    let route = { fault: "the route is not known" };
    try {
      route = await this.#sync.ask("map-route", {
        method: this.#wantedMethod,
        polish: this.#polish.value,
      });
      setOptions(this.#method, route.choices.any, route.method);
    } finally {
      if (map === this.#drawing.map) {
        this.#canvas.showRoute(route.line, route.layers);
        this.#showRules();
        const text = this.#news + report(route, map, this.#wantedMethod);
        say(this.#status, text, !route.line ? "bad" : this.#news && "good");
      }
    }
  }

  async #toggleUnit() {
    if (this.#unit.place) return this.#unit.callBack();
    write(this.#send, "Call the unit back");
    try {
      this.#news = "";
      const steps = await this.#unit.send();
      if (steps !== undefined) this.#news = `The unit has arrived, in ${counted(steps, "step")}. `;
    } finally {
      if (!this.#unit.place) write(this.#send, "Send a unit");
      this.#reroute();
    }
  }

  async #makeThick() {
    const { work, map } = this.#drawing;
    const thick = work.branch({ ...(await this.#sync.ask("maze-thicken")), name: map.name });
    thick.entry.isEdited = true;
    this.#drawing.replace(thick);
  }

  async watch() {
    const choices = await this.#sync.ask("map-choices");
    if (!this.element.isConnected) return;
    const { scene, links, ends, map } = this.#drawing;
    // As it is shaded here, so that no colour changes. The server lays floors side by side.
    const shown = map.levels ? {} : { board: { ...scene, shapes: [...links, ...ends] } };
    const search = async (chosen, options) => {
      const fields = { ...chosen, polish: this.#polish.value };
      return { ...(await this.#sync.ask("map-watch", fields, options)), ...shown };
    };
    await startWatching(map.name).offer(choices, search, this.#method.value);
  }
}

function report(
  { fault, line, status, moves, cost, expanded, method, choices, obstacle },
  map,
  wanted,
) {
  if (fault) return capitalized(fault);
  const lead = method in choices.shortest ? "Shortest route" : "A route";
  const found = line && `${lead}: ${counted(moves, "move")}, cost ${rounded(cost)}${map.unit}`;
  const instead = method === wanted ? "" : ` by A*, because of the ${obstacle}`;
  return `${found ?? FAILURES[status]} · ${counted(expanded, "cell")} expanded${instead}`;
}

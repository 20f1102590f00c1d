// The choice of an aim, a method, and perhaps a second method to run beside it.

import { capitalized } from "../../player/ui/format.js";
import { field, select, setOptions } from "../shell/controls.js";

export class MethodPicker {
  #choices;
  #aim;
  #methods;

  /** `choices` has the methods of each aim. The first aim that `method` suits is chosen. */
  constructor(choices, method, onChange) {
    const aims = Object.keys(choices);
    const then = (settle) => () => {
      settle();
      return onChange();
    };
    const usual = aims.find((aim) => method in choices[aim]) ?? aims[0];
    this.#choices = choices;
    this.#aim = select(
      Object.fromEntries(aims.map((aim) => [aim, capitalized(aim)])),
      usual,
      then(() => this.#fitMethods()),
    );
    this.#methods = [method, ""].map((value) =>
      select(
        { [value]: "" },
        value,
        then(() => this.#fitAim()),
      ),
    );
    this.#fitMethods();
    this.fields = [
      field("Aim", this.#aim),
      field("Method", this.#methods[0]),
      field("Beside it", this.#methods[1]),
    ];
  }

  /** One search or two, each as { aim, method }. */
  get chosen() {
    return this.#methods
      .filter(({ value }) => value)
      .map(({ value }) => ({ aim: this.#aim.value, method: value }));
  }

  #fitMethods() {
    const suited = this.#choices[this.#aim.value];
    const offered = this.#aim.value === "shortest" ? { ...suited, ...this.#choices.any } : suited;
    this.#methods.forEach((picker, isSecond) => {
      const kept = picker.value in suited ? picker.value : null;
      setOptions(picker, isSecond ? { "": "Nothing", ...offered } : offered, kept);
    });
  }

  /** A method that need not find the shortest lowers the aim, as on the command line. */
  #fitAim() {
    if (this.chosen.every(({ aim, method }) => method in this.#choices[aim])) return;
    this.#aim.value = "any";
    this.#fitMethods();
  }
}

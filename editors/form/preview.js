import { element, messageOf } from "./dom.js";
import { highlight } from "./highlight.js";

/** @import { Output, Rendering } from "./model.js" */

/** @type {Record<Output, string>} */
const outputs = { kyaml: "KYAML", yaml: "YAML", json: "JSON" };

/** The manifest as it would be with the form's values, and its warnings. */
export class Preview {
  /** @type {Output} */
  output = "kyaml";
  /** @type {Rendering | undefined} What is shown. */
  shown;
  #render;
  #wanted = 0;
  /** @type {Promise<void> | undefined} */
  #running;
  #manifest = element("pre", { class: "manifest", tabindex: "0", role: "region", "aria-label": "Manifest text", dir: "ltr" });
  #warnings = element("ul", { class: "warnings", "aria-label": "Warnings" });

  /** @param {() => Promise<Rendering>} render */
  constructor(render) {
    this.#render = render;
    this.toolbar = element("div", { class: "toolbar" }, this.#outputChoice());
    this.element = element("div", { class: "preview" }, this.toolbar, this.#manifest, this.#warnings);
  }

  /** Keeps one request under way at a time, so that fast typing neither queues up nor shows an old answer last. */
  refresh() {
    this.#wanted++;
    return (this.#running ??= this.#catchUp());
  }

  /** Ends when the preview is of the values as they are. */
  async settled() {
    await this.#running;
  }

  async #catchUp() {
    for (let answered = 0; answered !== this.#wanted; ) {
      answered = this.#wanted;
      try {
        this.shown = await this.#render();
        this.#manifest.replaceChildren(highlight(this.shown.manifest, new Set(this.shown.errors?.map(({ name }) => name))));
        this.#manifest.classList.remove("stale");
        this.#showWarnings(this.shown.warnings ?? []);
      } catch (failure) {
        this.#manifest.classList.add("stale");
        this.#showWarnings([messageOf(failure)]);
      }
    }
    this.#running = undefined;
  }

  /** @param {string[]} warnings */
  #showWarnings(warnings) {
    this.#warnings.replaceChildren(...warnings.map((warning) => element("li", { dir: "auto" }, warning)));
  }

  #outputChoice() {
    const choices = /** @type {Output[]} */ (Object.keys(outputs)).map((output) => {
      const radio = element("input", { type: "radio", name: "output" });
      radio.checked = output === this.output;
      radio.addEventListener("change", () => {
        this.output = output;
        void this.refresh();
      });
      return element("label", {}, radio, outputs[output]);
    });
    return element("div", { class: "outputs", role: "radiogroup", "aria-label": "Format" }, ...choices);
  }
}

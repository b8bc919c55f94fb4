import { button, element, messageOf } from "./dom.js";
import { showProgress } from "./report.js";

/** @import { Progress, Report, Result } from "./model.js" */

/** The place below the manifest that shows what an action gave, or why it failed. One runs at a time. */
export class Outcome {
  element = element("div", { class: "outcome", role: "status" });
  #busy = false;
  #changes = 0;

  /**
   * @param {string} label
   * @param {() => Promise<Node | string>} act
   * @param {Record<string, string>} [attributes]
   */
  button(label, act, attributes) {
    const made = button(label, () => void this.#perform(made, act), attributes);
    return made;
  }

  /** Says that the values or the template have changed. A real run's report stays, since it tells what was done. */
  outdate() {
    this.#changes++;
    const report = this.element.querySelector(".report.trial:not(.old)");
    report?.classList.add("old");
    report?.prepend(element("p", { class: "note" }, "This dry run is old: the form has changed since."));
  }

  clearFailure() {
    this.element.querySelector(".failure")?.remove();
  }

  /**
   * Shows each result as it comes. An object's later result takes its earlier one's place.
   * @param {(progress: Progress) => Promise<Report>} run
   */
  async follow(run) {
    /** @type {Map<string, Result>} */
    const results = new Map();
    const show = (/** @type {string} */ summary) => {
      this.element.replaceChildren(showProgress(summary, [...results.values()]));
    };
    show("Working…");
    this.element.scrollIntoView({ block: "nearest" });
    try {
      return await run((result) => {
        results.set(`${result.namespace ?? ""}/${result.object}`, result);
        show("Working…");
      });
    } catch (failure) {
      if (results.size > 0) show("It came this far:");
      else this.element.replaceChildren();
      throw failure;
    }
  }

  /**
   * @param {HTMLButtonElement} pressed
   * @param {() => Promise<Node | string>} act
   */
  async #perform(pressed, act) {
    if (this.#busy) return;
    this.#busy = true;
    pressed.setAttribute("aria-busy", "true");
    this.element.replaceChildren();
    const changes = this.#changes;
    try {
      this.element.replaceChildren(await act());
    } catch (failure) {
      this.element.append(element("p", { class: "failure", dir: "auto" }, messageOf(failure)));
    }
    if (changes !== this.#changes) this.outdate();
    if (!document.activeElement?.closest(".field")) this.element.scrollIntoView({ block: "nearest" });
    pressed.removeAttribute("aria-busy");
    this.#busy = false;
  }
}

import { element } from "./dom.js";

/** @import { Deployment, Place, Platform, Rendering } from "./model.js" */

/** The boxes that say which deployment a form is for. */
export class Destination {
  #swarm = false;
  #placeLabel = element("span");
  #place = element("input", { type: "text", spellcheck: "false", autocomplete: "off" });
  #name = element("input", { type: "text", spellcheck: "false", autocomplete: "off" });
  labels = [element("label", {}, element("span", {}, "Deployment"), this.#name), element("label", {}, this.#placeLabel, this.#place)];

  /** @param {() => void} onChange */
  constructor(onChange) {
    for (const box of [this.#place, this.#name]) box.addEventListener("input", onChange);
  }

  /** @returns {Place} */
  get value() {
    return { name: this.#name.value.trim(), destination: this.#place.value.trim() };
  }

  set value({ name, destination }) {
    this.#name.value = name;
    this.#place.value = destination;
  }

  /**
   * Shows what an empty box stands for.
   * @param {Platform} platform
   * @param {Rendering | undefined} rendering
   */
  hint(platform, rendering) {
    this.#swarm = platform === "swarm";
    this.#placeLabel.textContent = this.#swarm ? "Stack" : "Namespace";
    this.#place.placeholder = this.#swarm ? this.value.name || "The template’s name" : (rendering?.namespace ?? "The context’s own");
    this.#name.placeholder = this.#swarm ? "The stack’s name" : (rendering?.name ?? "");
  }

  /**
   * Tells one deployment from another.
   * @param {Rendering | undefined} rendering
   */
  key(rendering) {
    const { name, destination } = this.value;
    return JSON.stringify([name || rendering?.name, destination || rendering?.namespace]);
  }

  /**
   * Points at a deployment. A box stays empty where the values say the same, so that other values make another deployment.
   * @param {Deployment} deployment
   * @param {Rendering} rendering of its values
   */
  choose({ name, namespace = "", stack = "" }, rendering) {
    this.value = this.#swarm
      ? { name: name === stack ? "" : name, destination: stack }
      : { name: name === rendering.name ? "" : name, destination: namespace === rendering.namespace ? "" : namespace };
  }
}

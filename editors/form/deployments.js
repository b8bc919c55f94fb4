import { element, messageOf } from "./dom.js";

/** @import { Deployment } from "./model.js" */

/** The deployments that a template has. */
export class DeploymentList {
  #read;
  #buttonsFor;
  #list = element("ul", { "aria-label": "Deployments" });
  #problem = element("p", { class: "description", dir: "auto" });
  #asked = 0;
  element = element("div", { class: "deployments", hidden: "" }, element("h2", {}, "Deployments"), this.#list, this.#problem);

  /**
   * @param {() => Promise<Deployment[]>} read
   * @param {(deployment: Deployment) => HTMLElement[]} buttonsFor
   */
  constructor(read, buttonsFor) {
    this.#read = read;
    this.#buttonsFor = buttonsFor;
  }

  async refresh() {
    const turn = ++this.#asked;
    const answer = await this.#read().catch(messageOf);
    if (turn !== this.#asked) return;
    this.#problem.textContent = typeof answer === "string" ? `They cannot be listed: ${answer}` : "";
    this.#list.replaceChildren(...(typeof answer === "string" ? [] : answer.map((deployment) => this.#item(deployment))));
    this.element.hidden = answer.length === 0;
  }

  /** @param {Deployment} deployment */
  #item(deployment) {
    const { name, namespace, stack, status, updated } = deployment;
    const when = new Date(updated ?? "").toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const about = element(
      "div",
      {},
      element("strong", {}, name),
      " ",
      element("span", { class: `status ${status}` }, status),
      element("p", { class: "description" }, `${namespace ? `In ${namespace}` : `Stack ${stack ?? ""}`} · ${when}`),
    );
    return element("li", {}, about, ...this.#buttonsFor(deployment));
  }
}

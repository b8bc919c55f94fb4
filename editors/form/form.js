import { DeployPanel } from "./deploy-panel.js";
import { element } from "./dom.js";
import { Filling } from "./filling.js";
import { Outcome } from "./outcome.js";

/** @import { Host, Subject } from "./model.js" */

/** A template's form beside its manifest. It knows the outside only through its host. */
export class TemplateForm {
  #host;
  /** @type {Filling} */
  #filling;
  /** @type {DeployPanel} */
  #panel;
  #outcome = new Outcome();
  #header = element("header");
  #whyNoDeploy = element("p", { class: "description" });

  /**
   * @param {Host} host
   * @param {Subject} subject
   */
  constructor(host, subject) {
    const outcome = this.#outcome;
    this.#host = host;
    this.#filling = new Filling(host, subject, {
      changed() {
        outcome.clearFailure(); // The fields now show what is still wrong.
        outcome.outdate();
      },
      previewed: ({ unknownFields }, revised) => {
        if (revised) outcome.outdate();
        this.#panel.offerToDrop(unknownFields !== undefined);
      },
    });
    this.#panel = new DeployPanel(host, this.#filling, outcome);
    const { fields, preview } = this.#filling;
    preview.toolbar.append(outcome.button("Copy", () => this.#copy()), outcome.button("Download", () => this.#download()));
    const files = element(
      "div",
      { class: "files" },
      outcome.button("Load values", () => this.#loadValues(), { title: "From a dotenv, YAML or JSON file" }),
      outcome.button("Save values", () => this.#saveValues(), { title: "A file for --param-file, passwords included" }),
    );
    this.element = element(
      "div",
      { class: "template" },
      element("section", { class: "values", "aria-label": "Values" }, this.#header, this.#panel.list.element, files, fields.element),
      element("section", { class: "result", "aria-label": "Manifest" }, preview.element, this.#panel.controls, this.#whyNoDeploy, outcome.element),
    );
    this.update(subject);
  }

  /**
   * Shows the template as it is now, keeping what the user has entered.
   * @param {Subject} subject
   */
  update({ form, whyNoDeploy }) {
    this.#filling.update(form);
    this.#header.replaceChildren(
      element("h1", { dir: "auto" }, form.title ?? form.name),
      element("p", { class: "description", dir: "auto" }, form.description ?? ""),
      element("ul", { class: "kinds", "aria-label": "Objects" }, ...form.kinds.map((kind) => element("li", {}, kind))),
    );
    this.#panel.enable(whyNoDeploy === "");
    this.#whyNoDeploy.textContent = whyNoDeploy;
  }

  focus() {
    this.#filling.fields.all[0]?.focus();
  }

  get wouldLosePassword() {
    return this.#filling.wouldLosePassword;
  }

  /** What leaves the form keeps its generated values, so that what is copied, saved and deployed agrees. */
  async #export() {
    const finished = await this.#filling.finish();
    this.#filling.keepGenerated(finished.generated);
    return finished;
  }

  async #copy() {
    await this.#host.copy((await this.#export()).manifest);
    return "Copied the manifest.";
  }

  async #download() {
    // kubectl passes over .kyaml files in a folder, so KYAML is saved as .yaml.
    const suffix = this.#filling.preview.output === "json" ? "manifest.json" : "manifest.yaml";
    return (await this.#save(suffix, (await this.#export()).manifest)) ? "Saved." : "";
  }

  async #saveValues() {
    if (!(await this.#save("values.json", JSON.stringify((await this.#export()).values, null, 2) + "\n"))) return "";
    this.#filling.markSaved();
    return "Saved.";
  }

  /**
   * @param {string} suffix
   * @param {string} text
   */
  #save(suffix, text) {
    const stem = this.#filling.form.name.replace(/^.*[\\/]|\.(k?ya?ml|json)$/g, "");
    return this.#host.save({ name: `${stem}-${suffix}`, text });
  }

  async #loadValues() {
    const values = await this.#host.loadValues();
    if (!values) return "";
    const unknown = this.#filling.fields.enter(values);
    this.#filling.changed();
    if (Object.keys(values).length === 0) return "The file holds no values.";
    return unknown.length === 0 ? "Loaded the values." : element("p", { class: "note" }, `This template has no parameter ${unknown.join(", ")}. The other values are loaded.`);
  }
}

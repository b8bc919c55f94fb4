import { button, element, messageOf } from "./dom.js";
import { Field } from "./field.js";
import { highlight } from "./highlight.js";
import { showReport } from "./report.js";

/** @import { Form, Host, Output, Rendering, Subject, Values } from "./model.js" */

/** @type {Record<Output, string>} */
const outputs = { kyaml: "KYAML", yaml: "YAML", json: "JSON" };

/** A template's form beside its manifest. It knows the outside only through its host. */
export class TemplateForm {
  #host;
  #form;
  /** @type {Field[]} */
  #fields = [];
  /** @type {Output} */
  #output = "kyaml";
  /** Once an action has failed, untouched fields show their errors too. */
  #insist = false;
  #previewing = false;
  #previewsWanted = 0;
  #busy = false;

  #header = element("header");
  #fieldList = element("div", { class: "fields" });
  #manifest = element("pre", { class: "manifest", tabindex: "0", role: "region", "aria-label": "Manifest text", dir: "ltr" });
  #warnings = element("ul", { class: "warnings", "aria-label": "Warnings" });
  #outcome = element("div", { class: "outcome", role: "status" });
  #destinationLabel = element("span");
  #destination = element("input", { type: "text", spellcheck: "false", autocomplete: "off" });
  #deployControls = element("fieldset", { class: "deploy" });
  #whyNoDeploy = element("p", { class: "description" });

  /**
   * @param {Host} host
   * @param {Subject} subject
   */
  constructor(host, subject) {
    this.#host = host;
    this.#form = subject.form;
    this.#deployControls.append(
      element("label", {}, this.#destinationLabel, this.#destination),
      this.#action("Dry run", () => this.#deploy(true)),
      this.#action("Deploy", () => this.#deploy(false), { class: "primary" }),
    );
    const toolbar = element(
      "div",
      { class: "toolbar" },
      this.#outputChoice(),
      this.#action("Copy", () => this.#copy()),
      this.#action("Download", () => this.#download()),
      this.#action("Save values", () => this.#saveValues(), { title: "A file for --param-file, passwords included" }),
    );
    this.element = element(
      "div",
      { class: "template" },
      element("section", { class: "values", "aria-label": "Values" }, this.#header, this.#fieldList),
      element(
        "section",
        { class: "result", "aria-label": "Manifest" },
        element("div", { class: "preview" }, toolbar, this.#manifest, this.#warnings),
        this.#deployControls,
        this.#whyNoDeploy,
        this.#outcome,
      ),
    );
    this.update(subject);
  }

  /**
   * Shows the template as it is now, keeping what the user has entered.
   * @param {Subject} subject
   */
  update({ form, whyNoDeploy }) {
    if (this.#fields.length === 0 || JSON.stringify(form.parameters) !== JSON.stringify(this.#form.parameters)) {
      this.#buildFields(form);
    }
    this.#form = form;
    this.#header.replaceChildren(
      element("h1", { dir: "auto" }, form.title ?? form.name),
      element("p", { class: "description", dir: "auto" }, form.description ?? ""),
      element("ul", { class: "kinds", "aria-label": "Objects" }, ...form.kinds.map((kind) => element("li", {}, kind))),
    );
    const swarm = form.target === "swarm";
    this.#destinationLabel.textContent = swarm ? "Stack" : "Namespace";
    this.#destination.placeholder = swarm ? "Named after the template" : "The context’s own";
    this.#deployControls.disabled = whyNoDeploy !== "";
    this.#whyNoDeploy.textContent = whyNoDeploy;
    void this.#preview();
  }

  focus() {
    this.#fields[0]?.focus();
  }

  /** @param {Form} form */
  #buildFields(form) {
    const earlier = new Map(this.#fields.map((field) => [field.parameter.name, field]));
    const focused = this.#fields.find((field) => field.element.contains(document.activeElement));
    this.#fields = form.parameters.map((parameter) => {
      const field = new Field(parameter, () => {
        // The fields now show what is still wrong; a report stays, since it tells what was deployed.
        this.#outcome.querySelector(".failure")?.remove();
        void this.#preview();
      });
      const predecessor = earlier.get(parameter.name);
      if (predecessor) field.inherit(predecessor);
      return field;
    });
    this.#fieldList.replaceChildren(...this.#fields.map((field) => field.element));
    if (this.#fields.length === 0) this.#fieldList.append("This template has nothing to fill in.");
    if (document.hasFocus()) this.#fields.find((field) => field.parameter.name === focused?.parameter.name)?.focus();
  }

  #outputChoice() {
    const choices = /** @type {Output[]} */ (Object.keys(outputs)).map((output) => {
      const radio = element("input", { type: "radio", name: "output" });
      radio.checked = output === this.#output;
      radio.addEventListener("change", () => {
        this.#output = output;
        void this.#preview();
      });
      return element("label", {}, radio, outputs[output]);
    });
    return element("div", { class: "outputs", role: "radiogroup", "aria-label": "Format" }, ...choices);
  }

  /** @returns {Values} */
  #values() {
    return Object.fromEntries(this.#fields.flatMap(({ parameter, value }) => (value === undefined ? [] : [[parameter.name, value]])));
  }

  /** Keeps one request under way at a time, so that fast typing neither queues up nor shows an old answer last. */
  async #preview() {
    this.#previewsWanted++;
    if (this.#previewing) return;
    this.#previewing = true;
    for (let answered = 0; answered !== this.#previewsWanted; ) {
      answered = this.#previewsWanted;
      try {
        const rendering = await this.#host.render({ values: this.#values(), output: this.#output, final: false });
        const unfilled = new Set(rendering.errors?.map(({ name }) => name));
        this.#manifest.replaceChildren(highlight(rendering.manifest, unfilled));
        this.#manifest.classList.remove("stale");
        this.#showWarnings([...this.#judge(rendering), ...(rendering.warnings ?? [])]);
      } catch (failure) {
        this.#manifest.classList.add("stale");
        this.#showWarnings([messageOf(failure)]);
      }
    }
    this.#previewing = false;
  }

  /** @param {string[]} warnings */
  #showWarnings(warnings) {
    this.#warnings.replaceChildren(...warnings.map((warning) => element("li", { dir: "auto" }, warning)));
  }

  /**
   * Shows each error at its field, and returns those that have none.
   * @param {Rendering} rendering
   */
  #judge({ errors }) {
    const messages = new Map(errors?.map(({ name, message }) => [name, message]));
    for (const field of this.#fields) {
      field.judge(messages.get(field.parameter.name) ?? "", this.#insist);
      messages.delete(field.parameter.name);
    }
    return [...messages.values()];
  }

  /** Renders for real. If a value is wrong, it throws and moves to that field. */
  async #finalManifest() {
    const rendering = await this.#host.render({ values: this.#values(), output: this.#output, final: true });
    const wrong = new Set(rendering.errors?.map(({ name }) => name));
    if (wrong.size > 0) {
      this.#insist = true;
      const homeless = this.#judge(rendering);
      this.#fields.find((field) => wrong.has(field.parameter.name))?.focus();
      throw new Error(homeless[0] ?? (wrong.size === 1 ? "One value needs attention." : `${String(wrong.size)} values need attention.`));
    }
    const generated = new Map(Object.entries(rendering.generated ?? {}));
    for (const field of this.#fields) {
      const value = generated.get(field.parameter.name);
      if (value !== undefined) field.keepGenerated(value);
    }
    if (generated.size > 0) void this.#preview();
    return rendering.manifest;
  }

  /**
   * Makes a button whose outcome, or failure, shows below the manifest. One runs at a time.
   * @param {string} label
   * @param {() => Promise<Node | string>} act
   * @param {Record<string, string>} [attributes]
   */
  #action(label, act, attributes) {
    const run = async () => {
      if (this.#busy) return;
      this.#busy = true;
      made.setAttribute("aria-busy", "true");
      this.#outcome.replaceChildren();
      try {
        this.#outcome.append(await act());
      } catch (failure) {
        this.#outcome.append(element("p", { class: "failure", dir: "auto" }, messageOf(failure)));
      }
      if (!this.#fieldList.contains(document.activeElement)) this.#outcome.scrollIntoView({ block: "nearest" });
      made.removeAttribute("aria-busy");
      this.#busy = false;
    };
    const made = button(label, () => void run(), attributes);
    return made;
  }

  async #copy() {
    await this.#host.copy(await this.#finalManifest());
    return "Copied the manifest.";
  }

  async #download() {
    // kubectl passes over .kyaml files in a folder, so KYAML is saved as .yaml.
    return this.#save(this.#output === "json" ? "manifest.json" : "manifest.yaml", await this.#finalManifest());
  }

  async #saveValues() {
    await this.#finalManifest();
    return this.#save("values.json", JSON.stringify(this.#values(), null, 2) + "\n");
  }

  /**
   * @param {string} suffix
   * @param {string} text
   */
  async #save(suffix, text) {
    const stem = this.#form.name.replace(/^.*[\\/]|\.(k?ya?ml|json)$/g, "");
    return (await this.#host.save({ name: `${stem}-${suffix}`, text })) ? "Saved." : "";
  }

  /** @param {boolean} dryRun */
  async #deploy(dryRun) {
    await this.#finalManifest();
    const generated = this.#fields.filter((field) => field.generated).map((field) => `“${field.parameter.displayName}”`);
    const caution =
      generated.length > 0
        ? `This form generated ${generated.join(", ")}, replacing what an earlier deployment may have used. “Save values” keeps it for next time.`
        : "";
    const report = await this.#host.deploy({
      platform: this.#form.target,
      values: this.#values(),
      destination: this.#destination.value.trim(),
      dryRun,
      caution,
    });
    return report ? showReport(report) : "Nothing was deployed.";
  }
}

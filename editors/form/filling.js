import { Destination } from "./destination.js";
import { FieldList } from "./field-list.js";
import { Preview } from "./preview.js";

/** @import { Deployment, Form, Host, Rendering, Subject, Values } from "./model.js" */

/** A template as the user has filled it in so far: the fields, the deployment that they are for, and the preview. */
export class Filling {
  /** @type {Form} */
  form;
  fields = new FieldList((field) => {
    this.#passwordAtRisk ||= field.parameter.type === "password";
    if (field.regenerate) this.keepGenerated({ [field.parameter.name]: "" });
    this.changed();
  });
  destination = new Destination(() => {
    this.changed();
  });
  /** @type {Preview} */
  preview = new Preview(() => this.#renderPreview());

  #host;
  #listener;
  /** Once an action has failed, untouched fields show their errors too. */
  #insist = false;
  #passwordAtRisk = false;
  /**
   * The generated values of each deployment, so that no two share one.
   * @type {Map<string, Values>}
   */
  #generated = new Map();

  /**
   * @param {Host} host
   * @param {Subject} subject
   * @param {{ changed(): void, previewed(rendering: Rendering, revised: boolean): void }} listener
   */
  constructor(host, { form, draft }, listener) {
    this.#host = host;
    this.#listener = listener;
    this.form = form;
    this.fields.build(form.parameters, false);
    if (!draft) return;
    this.fields.enter(draft.values);
    this.destination.value = draft;
  }

  /** @param {Form} form the template as it is now */
  update(form) {
    if (JSON.stringify(form.parameters) !== JSON.stringify(this.form.parameters)) this.fields.build(form.parameters, true);
    this.form = form;
    this.destination.hint(form.target, this.preview.shown);
    void this.preview.refresh();
  }

  changed() {
    this.#listener.changed();
    void this.#host.keepDraft({ ...this.destination.value, values: this.fields.entered(({ parameter }) => parameter.type !== "password") });
    void this.preview.refresh();
  }

  /** Whether a password has been typed that is neither deployed nor saved. No draft holds it. */
  get wouldLosePassword() {
    return this.#passwordAtRisk && Object.values(this.fields.entered(({ parameter }) => parameter.type === "password")).some(Boolean);
  }

  markSaved() {
    this.#passwordAtRisk = false;
  }

  /**
   * Starts anew from a deployment's values.
   * @param {Deployment} deployment
   * @param {Values} values
   */
  async open(deployment, values) {
    this.fields.build(this.form.parameters, false);
    this.fields.enter(Object.fromEntries(Object.entries(values).filter(([name, value]) => value === "" || !this.#isGenerated(name))));
    await this.preview.refresh();
    if (this.preview.shown) this.destination.choose(deployment, this.preview.shown);
    this.keepGenerated(values);
    this.markSaved();
    this.changed();
  }

  /** Tells the deployment that the preview shows from others. */
  get key() {
    return this.destination.key(this.preview.shown);
  }

  /**
   * @param {Values} values of which the generated ones count
   * @param {string} key of their deployment
   */
  keepGenerated(values, key = this.key) {
    const generated = Object.entries(values).filter(([name]) => this.#isGenerated(name));
    this.#generated.set(key, { ...this.#generated.get(key), ...Object.fromEntries(generated) });
    this.#showGenerated(this.key);
  }

  /** After a deletion, no new deployment should get the old one's. */
  forgetGenerated() {
    this.#generated.clear();
    this.#showGenerated(this.key);
  }

  /** Renders for real, with the generated values that the form shows. If a value is wrong, it throws and moves to that field. */
  async finish() {
    await this.preview.settled();
    const shown = Object.entries(this.#generated.get(this.key) ?? {}).filter(([name, value]) => value !== "" && this.#isGenerated(name));
    const values = { ...Object.fromEntries(shown), ...this.fields.entered() };
    const rendering = await this.#host.render({ values, output: this.preview.output, final: true });
    const wrong = new Set(rendering.errors?.map(({ name }) => name));
    if (wrong.size > 0) {
      this.#insist = true;
      const homeless = this.#judge(rendering);
      this.fields.reveal(this.fields.all.find((field) => wrong.has(field.parameter.name)));
      throw new Error(homeless[0] ?? (wrong.size === 1 ? "One value needs attention." : `${String(wrong.size)} values need attention.`));
    }
    return { manifest: rendering.manifest, values: { ...values, ...rendering.generated }, generated: rendering.generated ?? {} };
  }

  /** The preview has no generated value, since the values that the user entered tell whose to use. */
  async #renderPreview() {
    const rendering = await this.#host.render({ values: this.fields.entered(), output: this.preview.output, final: false });
    this.#listener.previewed(rendering, rendering.revision !== this.preview.shown?.revision);
    this.#showGenerated(this.destination.key(rendering));
    this.destination.hint(this.form.target, rendering);
    return { ...rendering, warnings: [...this.#judge(rendering), ...(rendering.warnings ?? [])] };
  }

  /** @param {string} name */
  #isGenerated(name) {
    return this.fields.named(name)?.parameter.generated === true;
  }

  /** @param {string} key */
  #showGenerated(key) {
    for (const field of this.fields.all) field.showGenerated(this.#generated.get(key)?.[field.parameter.name] ?? "");
  }

  /**
   * Shows each error at its field, and returns those that have none.
   * @param {Rendering} rendering
   */
  #judge({ errors }) {
    const messages = new Map(errors?.map(({ name, message }) => [name, message]));
    for (const field of this.fields.all) {
      field.judge(messages.get(field.parameter.name) ?? "", this.#insist);
      messages.delete(field.parameter.name);
    }
    return [...messages.values()];
  }
}

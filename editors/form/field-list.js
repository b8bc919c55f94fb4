import { element } from "./dom.js";
import { Field } from "./field.js";

/** @import { Parameter, Values } from "./model.js" */

/** A form with more fields than this gets a search, and shows the required ones first. */
const mostInShortForm = 15;

/** A form's fields, under their headings. */
export class FieldList {
  /** @type {Field[]} In the order that they are shown. */
  all = [];
  /** @type {{ section: HTMLElement, fields: Field[] }[]} */
  #groups = [];
  #search = element("input", { type: "search", "aria-label": "Find a value" });
  #sections = element("div", { class: "groups" });
  #noMatch = element("p", { class: "description", hidden: "" }, "No value matches.");
  #onChange;
  element = element("div", { class: "field-list" }, this.#search, this.#sections, this.#noMatch);

  /** @param {(field: Field) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#search.addEventListener("input", () => {
      this.#filter();
    });
  }

  /**
   * Makes the fields anew.
   * @param {Parameter[]} parameters
   * @param {boolean} keep whether what the user has entered stays
   */
  build(parameters, keep) {
    const earlier = new Map(keep ? this.all.map((field) => [field.parameter.name, field]) : []);
    const focused = this.all.find((field) => field.element.contains(document.activeElement));
    const long = parameters.length > mostInShortForm;
    this.#groups = [...grouped(parameters, long)].map(([heading, members]) => {
      const fields = members.map((parameter) => new Field(parameter, this.#onChange));
      for (const field of fields) field.inherit(earlier.get(field.parameter.name));
      return { fields, section: section(heading, fields, !long || heading === required) };
    });
    this.all = this.#groups.flatMap(({ fields }) => fields);
    this.#sections.replaceChildren(...this.#groups.map((group) => group.section));
    if (this.all.length === 0) this.#sections.append("This template has nothing to fill in.");
    if (long) this.#groups.find(({ fields }) => !fields.every(isRequired))?.section.toggleAttribute("open", this.#groups.length <= 2);
    this.#search.hidden = !long;
    this.#search.placeholder = `Find among ${String(parameters.length)} values`;
    if (!long) this.#search.value = "";
    this.#filter();
    if (document.hasFocus() && focused) this.named(focused.parameter.name)?.focus();
  }

  /** @param {string} name */
  named(name) {
    return this.all.find((field) => field.parameter.name === name);
  }

  /**
   * The values that the user has entered.
   * @param {(field: Field) => boolean} [wanted]
   * @returns {Values}
   */
  entered(wanted = () => true) {
    return Object.fromEntries(this.all.filter(wanted).flatMap(({ parameter, value }) => (value === undefined ? [] : [[parameter.name, value]])));
  }

  /**
   * Enters values, and returns the names that have no field.
   * @param {Values} values
   */
  enter(values) {
    for (const [name, value] of Object.entries(values)) this.named(name)?.enter(value);
    return Object.keys(values).filter((name) => !this.named(name));
  }

  /**
   * Moves to a field, though the search or a closed group may hide it.
   * @param {Field | undefined} field
   */
  reveal(field) {
    if (field?.element.hidden) {
      this.#search.value = "";
      this.#filter();
    }
    field?.focus();
  }

  #filter() {
    const words = this.#search.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const { section, fields } of this.#groups) {
      for (const { parameter, element: shown } of fields) {
        const text = [parameter.name, parameter.displayName, parameter.description, parameter.group].join(" ").toLowerCase();
        shown.hidden = !words.every((word) => text.includes(word));
      }
      section.hidden = fields.every((field) => field.element.hidden);
      if (words.length > 0) section.toggleAttribute("open", !section.hidden);
    }
    this.#noMatch.hidden = words.length === 0 || this.#groups.some((group) => !group.section.hidden);
  }
}

const required = "Required";

/** @param {{ parameter: Parameter }} field */
function isRequired({ parameter }) {
  return Boolean(parameter.required && !parameter.default && !parameter.generated);
}

/**
 * Sorts parameters under headings. A long form whose author gave none goes by the first word of the names.
 * @param {Parameter[]} parameters
 * @param {boolean} long
 */
function grouped(parameters, long) {
  const byName = long && !parameters.some(({ group }) => group);
  const first = long ? parameters.filter((parameter) => isRequired({ parameter })) : [];
  const rest = parameters.filter((parameter) => !first.includes(parameter));
  const prefixOf = (/** @type {Parameter} */ { name }) => name.replace(/_.*/, "");
  const leastInGroup = 3;
  /** @type {Map<string, Parameter[]>} */
  const groups = new Map([[required, first], [long ? "General" : "", []]]);
  for (const parameter of rest) {
    const prefix = prefixOf(parameter);
    const shared = byName && rest.filter((other) => prefixOf(other) === prefix).length >= leastInGroup;
    const heading = parameter.group ?? (shared ? prefix : long ? "General" : "");
    groups.set(heading, [...(groups.get(heading) ?? []), parameter]);
  }
  return [...groups].filter(([, members]) => members.length > 0);
}

/**
 * @param {string} heading
 * @param {Field[]} fields
 * @param {boolean} open
 * @returns {HTMLElement}
 */
function section(heading, fields, open) {
  const list = element("div", { class: "fields" }, ...fields.map((field) => field.element));
  if (heading === "") return list;
  const summary = element("summary", { dir: "auto" }, heading, element("span", { class: "description" }, String(fields.length)));
  return element("details", open ? { open: "" } : {}, summary, list);
}

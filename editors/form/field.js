import { button, element } from "./dom.js";

/** @import { Parameter } from "./model.js" */

let fieldCount = 0;

/** One parameter's control, with its label, description and error. */
export class Field {
  /** Whether the value came from the user. Otherwise the template's default applies, or a generated value. */
  #given = false;
  #renewer;
  #control;
  #error;
  #onChange;

  /**
   * @param {Parameter} parameter
   * @param {(field: Field) => void} onChange
   */
  constructor(parameter, onChange) {
    const id = `field-${String(++fieldCount)}`;
    this.parameter = parameter;
    this.#onChange = onChange;
    this.#control = controlFor(parameter);
    this.#control.id = id;
    this.#control.name = parameter.name;
    this.#control.setAttribute("aria-describedby", `${id}-error ${id}-description`);
    this.#error = element("p", { id: `${id}-error`, class: "error", "aria-live": "polite" });

    this.#renewer = parameter.generated ? this.#makeRenewer() : undefined;

    const label = element("label", { for: id, dir: "auto" }, parameter.displayName);
    const heading = element("div", { class: "heading" }, label);
    if (parameter.required && !parameter.generated && parameter.type !== "boolean") {
      this.#control.setAttribute("aria-required", "true");
      if (!parameter.default) heading.append(element("span", { class: "required", "aria-hidden": "true" }, "required"));
    }
    if (parameter.name !== parameter.displayName) heading.append(element("code", {}, parameter.name));
    this.element = element(
      "div",
      { class: `field ${parameter.type}` },
      heading,
      element("div", { class: "control" }, this.#control, ...(parameter.type === "password" ? [this.#revealer()] : []), this.#renewer ?? ""),
      this.#error,
      element("p", { id: `${id}-description`, class: "description", dir: "auto" }, parameter.description ?? ""),
    );
    this.element.addEventListener("input", () => {
      this.#changed();
    });
    this.element.addEventListener("paste", (event) => {
      this.#pasteLines(event);
    });
    this.#show(parameter.default ?? "");
  }

  /** What the user has entered, if anything. An emptied generated field counts as untouched. */
  get value() {
    let text = isSwitch(this.#control) ? String(this.#control.checked) : this.#control.value;
    // Chinese and Japanese keyboards type full-width digits, which look the same.
    if (this.#control.inputMode) text = text.normalize("NFKC").trim();
    return this.#given && !(text === "" && this.parameter.generated) ? text : undefined;
  }

  /** Whether the user has asked for a new generated value. */
  get regenerate() {
    return this.#renewer?.ariaPressed === "true" && this.value === undefined;
  }

  set regenerate(asked) {
    this.#renewer?.setAttribute("aria-pressed", String(asked));
  }

  /** @param {string} value */
  enter(value) {
    this.#show(value);
    this.#given = true;
  }

  /** @param {string} value that was generated for the form's deployment, or empty */
  showGenerated(value) {
    const typing = this.#given && this.#control === document.activeElement;
    if (!this.parameter.generated || this.value !== undefined || typing) return;
    this.#given = false;
    if (this.#control.value !== value) this.#show(value);
  }

  /**
   * Carries on from the field that showed this parameter before the template changed.
   * @param {Field | undefined} earlier
   */
  inherit(earlier) {
    if (earlier?.value !== undefined) this.enter(earlier.value);
  }

  /**
   * @param {string} message empty if the value is right
   * @param {boolean} insist whether to blame a field that the user has not reached yet
   */
  judge(message, insist) {
    const shown = this.#given || insist ? message : "";
    // The sentence is English, though the name that opens it may run from right to left.
    const name = shown.startsWith(this.parameter.displayName) ? this.parameter.displayName : "";
    const parts = shown === "" ? [] : [element("bdi", {}, name), shown.slice(name.length)];
    if (this.#error.textContent !== shown) this.#error.replaceChildren(...parts);
    this.#control.setAttribute("aria-invalid", String(shown !== ""));
  }

  focus() {
    this.element.closest("details")?.toggleAttribute("open", true);
    this.#control.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
  }

  #changed() {
    this.#given = true;
    this.#onChange(this);
  }

  /**
   * A one-line box would turn the line breaks of a pasted key or certificate into spaces.
   * @param {ClipboardEvent} event
   */
  #pasteLines(event) {
    const box = this.#control;
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (!(box instanceof HTMLInputElement) || box.selectionStart === null || !/[\r\n]/.test(pasted.trim())) return;
    event.preventDefault();
    this.#show(box.value.slice(0, box.selectionStart) + pasted + box.value.slice(box.selectionEnd ?? undefined));
    this.focus();
    this.#changed();
  }

  #makeRenewer() {
    const toggle = () => {
      this.regenerate = !this.regenerate;
      this.#given = false;
      this.#onChange(this);
    };
    const title = "Replace the deployed value with a newly generated one";
    return button("Renew", toggle, { title, "aria-pressed": "false", "aria-label": `Renew ${this.parameter.displayName}` });
  }

  #revealer() {
    const reveal = () => {
      const hidden = this.#control.getAttribute("type") === "password";
      this.#control.setAttribute("type", hidden ? "text" : "password");
      toggle.setAttribute("aria-pressed", String(hidden));
    };
    const toggle = button("Show", reveal, { "aria-pressed": "false", "aria-label": `Show ${this.parameter.displayName}` });
    return toggle;
  }

  /** @param {string} value */
  #show(value) {
    if (this.#control instanceof HTMLInputElement && /[\r\n]/.test(value)) {
      const area = element("textarea", { rows: "4" });
      for (const { name, value: setting } of this.#control.attributes) area.setAttribute(name, setting);
      this.#control.replaceWith(area);
      this.#control = area;
    }
    if (isSwitch(this.#control)) this.#control.checked = /^(true|yes|y|on)$/i.test(value);
    else this.#control.value = value;
  }
}

/** @param {Parameter} parameter */
function controlFor(parameter) {
  const typed = { dir: "auto", spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
  const placeholder = parameter.generated ? "Generated if left empty" : rangeOf(parameter);
  switch (parameter.type) {
    case "text":
      return element("textarea", { ...typed, placeholder, rows: "4" });
    case "enum":
      return choice(parameter.options ?? [], parameter);
    case "boolean":
      // A switch cannot show that there is no value.
      return parameter.default ? element("input", { type: "checkbox", role: "switch" }) : choice(["true", "false"], parameter);
    case "password":
      return element("input", { ...typed, placeholder, type: "password", autocomplete: "new-password" });
    case "integer":
    case "number":
      return numeric(parameter, { ...typed, placeholder });
    case "string":
      return element("input", { ...typed, placeholder, type: "text" });
  }
}

/**
 * @param {string[]} options
 * @param {Parameter} parameter
 */
function choice(options, parameter) {
  const select = element("select", {}, ...options.map((value) => element("option", { value }, value)));
  if (!parameter.default || !parameter.required) {
    select.prepend(element("option", { value: "" }, parameter.required ? "Choose…" : "None"));
  }
  return select;
}

/**
 * A text box that steps with the arrow keys. The browser's own number box would
 * report a mistyped value as empty, and change one as the page scrolls.
 * @param {Parameter} parameter
 * @param {Record<string, string>} attributes
 */
function numeric({ type, minimum = -Infinity, maximum = Infinity }, attributes) {
  const input = element("input", { ...attributes, type: "text", inputmode: type === "integer" ? "numeric" : "decimal" });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const next = Math.min(maximum, Math.max(minimum, Number(input.value) + (step ?? NaN)));
    if (!Number.isSafeInteger(next)) return;
    event.preventDefault();
    input.value = String(next);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
  return input;
}

/** @param {Parameter} parameter */
function rangeOf({ minimum, maximum }) {
  if (minimum === undefined) return maximum === undefined ? "" : `At most ${String(maximum)}`;
  return maximum === undefined ? `At least ${String(minimum)}` : `${String(minimum)} to ${String(maximum)}`;
}

/**
 * @param {HTMLElement} control
 * @returns {control is HTMLInputElement & { type: "checkbox" }}
 */
function isSwitch(control) {
  return control instanceof HTMLInputElement && control.type === "checkbox";
}

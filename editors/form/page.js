// The page of `kyaml serve`: a list of templates beside the chosen one's form.

import { element, messageOf } from "./dom.js";
import { TemplateForm } from "./form.js";
import { adoptToken, browserHost, call, draftOf } from "./server.js";

/** @import { Catalog, Form, Listing } from "./model.js" */

const pollMilliseconds = 2000;

const search = element("input", { type: "search", placeholder: "Find a template", "aria-label": "Find a template" });
const list = element("div", { class: "list" });
const banner = element("p", { class: "failure", role: "alert", dir: "auto" });
const stage = element("div");

/** @type {Catalog} */
let catalog = { templates: [], allowApply: false, namespace: "" };

/**
 * The forms opened so far, so that a look at another template loses no values.
 * @type {Map<string, { view: TemplateForm, revision: string }>}
 */
const opened = new Map();

function chosenId() {
  return new URLSearchParams(location.hash.slice(1)).get("template") ?? catalog.templates.find((t) => t.problem === undefined)?.id;
}

function showList() {
  const wanted = search.value.trim().toLowerCase();
  const found = catalog.templates.filter((t) => [t.id, t.title, ...t.kinds].join(" ").toLowerCase().includes(wanted));
  list.replaceChildren(
    ...group("In this folder", found.filter((t) => !t.base)),
    ...group("Base templates", found.filter((t) => t.base)),
  );
  if (found.length === 0 && wanted) list.append(element("p", { class: "description" }, "No template matches."));
  markChosen();
}

/**
 * @param {string} heading
 * @param {Listing[]} listings
 */
function group(heading, listings) {
  const items = listings.map(({ id, title, description, base, problem }) => {
    const href = `#${new URLSearchParams({ template: id }).toString()}`;
    const link = element("a", { href, "data-id": id, title: problem ?? description ?? "", dir: "auto" }, title);
    if (!base && title !== id) link.append(element("small", {}, id));
    link.classList.toggle("broken", problem !== undefined);
    return element("li", {}, link);
  });
  return items.length > 0 ? [element("h2", {}, heading), element("ul", {}, ...items)] : [];
}

function markChosen() {
  for (const link of list.querySelectorAll("a")) link.ariaCurrent = link.dataset.id === chosenId() ? "page" : null;
}

async function readCatalog() {
  const fresh = /** @type {Catalog} */ (await call("templates"));
  if (JSON.stringify(fresh) === JSON.stringify(catalog)) return;
  catalog = fresh;
  showList();
}

async function readChosen() {
  const id = chosenId();
  if (id === undefined) return;
  const path = `templates/${encodeURIComponent(id)}`;
  const { revision, ...form } = /** @type {Form & { revision: string }} */ (await call(path));
  if (id !== chosenId()) return;
  const draft = draftOf(id) ?? { values: {}, name: "", destination: form.target === "swarm" ? "" : catalog.namespace };
  const subject = { form, draft, whyNoDeploy: catalog.allowApply ? "" : "To deploy from here, start kyaml serve with --allow-apply." };
  const known = opened.get(id);
  const view = known?.view ?? new TemplateForm(browserHost(id), subject);
  if (known && known.revision !== revision) view.update(subject);
  opened.set(id, { view, revision });
  if (!view.element.isConnected) stage.replaceChildren(view.element);
  document.title = `${form.title ?? form.name} · kyaml`;
  return view;
}

/**
 * Shows why a step failed until a later one works.
 * @param {() => Promise<unknown>} step
 */
async function attempt(step) {
  const complaint = await step().then(() => "", messageOf);
  if (banner.textContent !== complaint) banner.textContent = complaint;
}

async function poll() {
  if (!document.hidden || opened.size === 0) await attempt(() => readCatalog().then(readChosen));
  setTimeout(() => void poll(), pollMilliseconds);
}

search.addEventListener("input", showList);
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter") list.querySelector("a")?.click();
});
addEventListener("hashchange", () => {
  adoptToken();
  markChosen();
  stage.replaceChildren();
  void attempt(async () => (await readChosen())?.focus());
});
addEventListener("beforeunload", (event) => {
  if ([...opened.values()].some(({ view }) => view.wouldLosePassword)) event.preventDefault();
});

adoptToken();
document.body.append(
  element("nav", { "aria-label": "Templates" }, element("p", { class: "brand" }, element("img", { src: "icon.svg", alt: "" }), "kyaml"), search, list),
  element("main", {}, banner, stage),
);
void poll();

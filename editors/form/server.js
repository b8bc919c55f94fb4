import { button, element } from "./dom.js";

/** @import { Host, Rendering, Report, Target } from "./model.js" */

/** Moves the token out of the address, where history and shared screens would show it. */
export function adoptToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return;
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname);
}

/**
 * Calls the API of `kyaml serve`, and throws with its message if it refuses.
 * @param {string} path
 * @param {object} [body] posted as JSON
 * @returns {Promise<unknown>}
 */
export async function call(path, body) {
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${sessionStorage.getItem("token") ?? ""}`, "Content-Type": "application/json" },
    body: body ? JSON.stringify(body) : null,
  }).catch(() => {
    throw new Error("kyaml serve does not answer. Is it still running?");
  });
  /** @type {unknown} */
  const answer = await response.json();
  if (!response.ok) throw new Error(/** @type {{ error: string }} */ (answer).error);
  return answer;
}

/**
 * The host of one template's form in a browser.
 * @param {string} template
 * @returns {Host}
 */
export function browserHost(template) {
  return {
    render: (request) => /** @type {Promise<Rendering>} */ (call("render", { template, ...request })),
    async deploy({ platform, values, dryRun, destination, caution }) {
      const where = { template, [platform === "swarm" ? "stack" : "namespace"]: destination };
      const target = /** @type {Target} */ (await call("target", where));
      if (!dryRun && !(await agrees(target, caution))) return null;
      return /** @type {Report} */ (await call("apply", { ...where, values, dryRun, context: target.context }));
    },
    copy: (text) => navigator.clipboard.writeText(text),
    save({ name, text }) {
      const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
      element("a", { href, download: name }).click();
      URL.revokeObjectURL(href);
      return Promise.resolve(true);
    },
  };
}

/**
 * @param {Target} target
 * @param {string} caution
 * @returns {Promise<boolean>}
 */
function agrees(target, caution) {
  const dialog = element("dialog", { "aria-labelledby": "question" });
  /** @param {string} answer */
  const closer = (answer) => () => {
    dialog.close(answer);
  };
  dialog.append(
    element("h2", { id: "question" }, "Deploy this manifest?"),
    element("p", {}, `It goes to ${target.description}.`),
    element("p", { class: "note" }, caution),
    element("div", { class: "buttons" }, button("Cancel", closer("")), button("Deploy", closer("deploy"), { class: "primary" })),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "deploy");
    });
  });
}

import { element } from "./dom.js";

/** @import { Deployment, Draft, Host, Located, Progress, Rendering, ReportLine, Values } from "./model.js" */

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
 */
async function request(path, body) {
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${sessionStorage.getItem("token") ?? ""}`, "Content-Type": "application/json" },
    body: body ? JSON.stringify(body) : null,
  }).catch(() => {
    throw new Error("kyaml serve does not answer. Is it still running?");
  });
  if (!response.ok) throw new Error(/** @type {{ error: string }} */ (await jsonOf(response)).error);
  return response;
}

/** @type {(response: Response) => Promise<unknown>} */
const jsonOf = (response) => response.json();

/** @type {(text: string) => unknown} */
const parse = JSON.parse;

/**
 * @param {string} path
 * @param {object} [body]
 */
export async function call(path, body) {
  return jsonOf(await request(path, body));
}

/**
 * Starts a deployment or a deletion, and reads each result as it comes.
 * @param {string} path
 * @param {object} body
 * @param {Progress} [progress]
 */
async function follow(path, body, progress) {
  const reader = (await request(path, { ...body, stream: true })).body?.pipeThrough(new TextDecoderStream()).getReader();
  const read = async () => (await reader?.read().catch(() => undefined))?.value;
  for (let text = "", chunk = await read(); chunk !== undefined; chunk = await read()) {
    const lines = (text + chunk).split("\n");
    text = lines.pop() ?? "";
    for (const line of lines) {
      const { result, report } = /** @type {ReportLine} */ (parse(line));
      if (report) return report;
      if (result) progress?.(result);
    }
  }
  throw new Error("kyaml serve stopped answering before the end. Its terminal may tell what was done.");
}

/**
 * A draft lasts as long as the tab.
 * @param {string} template
 */
export function draftOf(template) {
  return /** @type {Draft | null} */ (parse(sessionStorage.getItem(`draft:${template}`) ?? "null"));
}

/**
 * The host of one template's form in a browser.
 * @param {string} template
 * @returns {Host}
 */
export function browserHost(template) {
  /** @param {Located} located */
  const address = ({ platform, destination, ...rest }) => ({ template, [platform === "swarm" ? "stack" : "namespace"]: destination, ...rest });
  return {
    render: (request) => /** @type {Promise<Rendering>} */ (call("render", { template, ...request })),
    deploy: (request, progress) => follow("apply", address(request), progress),
    remove: (request, progress) => follow("delete", address(request), progress),
    deployments: async () => /** @type {{ deployments: Deployment[] }} */ (await call("deployments", { template })).deployments,
    values: async (deployment) => /** @type {{ values: Values }} */ (await call("deployment", address(deployment))).values,
    async loadValues() {
      const file = await chooseFile();
      return file ? /** @type {Values} */ (await call("values", { template, name: file.name, content: await base64Of(file) })) : null;
    },
    keepDraft(draft) {
      sessionStorage.setItem(`draft:${template}`, JSON.stringify(draft));
      return Promise.resolve();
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

/** @returns {Promise<File | undefined>} */
function chooseFile() {
  const input = element("input", { type: "file" });
  input.click();
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      resolve(input.files?.[0]);
    };
  });
}

/**
 * The server reads the bytes, as it does those of --param-file, whatever their encoding.
 * @param {File} file
 */
async function base64Of(file) {
  const mostBytes = 700_000; // A request may have 1 MiB.
  if (file.size > mostBytes) throw new Error(`${file.name} is larger than the limit of 700 kB.`);
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

import { element } from "./dom.js";

/** @import { Change, Report, Result } from "./model.js" */

/** @param {Report} report */
export function allResults({ results, removals = [], rollouts = [] }) {
  return [...results, ...removals, ...rollouts];
}

/** @param {Report} report */
export function showReport(report) {
  const notes = new Set([...(report.dryRun ? (report.cautions ?? []) : []), ...(report.notes ?? [])]);
  return element(
    "div",
    { class: `report ${report.ok ? "good" : "bad"}${report.dryRun ? " trial" : ""}` },
    element("p", { class: "summary" }, report.summary),
    element("p", { class: "description" }, report.target.description),
    resultTable(allResults(report), report.dryRun),
    ...[...notes].map((note) => element("p", { class: "note", dir: "auto" }, note)),
  );
}

/**
 * @param {string} summary
 * @param {Result[]} results of a run that has not reported yet
 */
export function showProgress(summary, results) {
  return element("div", { class: "report running" }, element("p", { class: "summary" }, summary), resultTable(results, false));
}

/**
 * @param {Result[]} results
 * @param {boolean} dryRun
 */
export function resultTable(results, dryRun) {
  return element("table", { class: "results", "aria-label": "Result for each object" }, element("tbody", {}, ...results.map((result) => row(result, dryRun))));
}

/**
 * @param {Result} result
 * @param {boolean} dryRun
 */
function row({ object, namespace, status, message, conflict, changes = [] }, dryRun) {
  const wording = dryRun && ["created", "updated", "applied", "pruned", "deleted"].includes(status) ? `would be ${status}` : status;
  const about = element(
    "th",
    { scope: "row" },
    element("code", {}, object),
    element("span", { class: "description" }, namespace ? ` in ${namespace}` : ""),
    element("p", { class: "description", dir: "auto" }, conflict ?? message ?? ""),
  );
  const list = element("ul", { class: "changes", dir: "ltr" }, ...changes.map(changeItem));
  // All of a new object's fields are changes, and would bury the others.
  const isNew = status === "created" || status === "unchecked";
  if (changes.length > 0) about.append(isNew ? element("details", {}, element("summary", { class: "description" }, "Its fields"), list) : list);
  return element("tr", {}, element("td", {}, element("span", { class: `status ${status}` }, conflict ? "conflict" : wording)), about);
}

/** @param {Change} change */
function changeItem({ path, before, after }) {
  const shown = (/** @type {unknown} */ value) => (typeof value === "string" && value.includes("\n") ? value : JSON.stringify(value));
  return element(
    "li",
    {},
    element("code", {}, path),
    ...(before === undefined ? [] : [element("del", {}, shown(before))]),
    ...(after === undefined ? [] : [element("ins", {}, shown(after))]),
  );
}

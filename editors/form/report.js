import { element } from "./dom.js";

/** @import { Report, Result } from "./model.js" */

/** @param {Report} report */
export function showReport(report) {
  const rows = report.results.map((result) => row(result, report.dryRun));
  return element(
    "div",
    { class: `report ${report.ok ? "good" : "bad"}` },
    element("p", { class: "summary" }, report.summary),
    element("p", { class: "description" }, report.target.description),
    element("table", { "aria-label": "Result for each object" }, element("tbody", {}, ...rows)),
    ...(report.notes ?? []).map((note) => element("p", { class: "note", dir: "auto" }, note)),
  );
}

/**
 * @param {Result} result
 * @param {boolean} dryRun
 */
function row({ object, namespace, status, message }, dryRun) {
  const wording = dryRun && ["created", "updated", "applied"].includes(status) ? `would be ${status}` : status;
  return element(
    "tr",
    {},
    element("td", {}, element("span", { class: `status ${status}` }, wording)),
    element(
      "th",
      { scope: "row" },
      element("code", {}, object),
      element("span", { class: "description" }, namespace ? ` in ${namespace}` : ""),
      element("p", { class: "description", dir: "auto" }, message ?? ""),
    ),
  );
}

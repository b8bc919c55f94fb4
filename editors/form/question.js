// The dialog that shows what a deployment or a deletion would do, and asks.

import { button, checkbox, element, messageOf } from "./dom.js";
import { allResults, resultTable } from "./report.js";

/** @import { Permission, Report } from "./model.js" */

/** @type {Record<Permission, string>} */
const offers = {
  prune: "Remove what the template no longer makes",
  "force-conflicts": "Take over the fields that another tool manages",
  "take-over": "Take over the other template’s deployment",
  "drop-unknown-fields": "Drop the unknown fields",
  "delete-volumes": "Also remove volume claims, and their data",
  "delete-crds": "Also remove CRDs, and every object of their kinds",
  "delete-namespaces": "Also remove Namespaces, and everything in them",
};

/**
 * Shows a dry run, and makes another whenever the user changes a permission.
 * Gives the dry run that the user agreed to, with its permissions, or null.
 * @param {object} question
 * @param {"Deploy" | "Delete"} question.verb
 * @param {(allow: Permission[]) => Promise<Report>} question.dryRun
 * @param {HTMLElement[]} [question.choices] that do not change the dry run
 * @returns {Promise<{ plan: Report, allow: Permission[] } | null>}
 */
export async function ask({ verb, dryRun, choices = [] }) {
  /** @type {Set<Permission>} */
  const allowed = new Set(verb === "Deploy" ? ["prune"] : []);
  let plan = await dryRun([...allowed]);

  const dialog = element("dialog", { "aria-labelledby": "question" });
  const heading = element("h2", { id: "question", dir: "auto" });
  const account = element("div", { class: "account", tabindex: "0", role: "region", "aria-label": "What would happen" });
  const permissions = element("fieldset", { class: "choices" });
  const closer = (/** @type {string} */ answer) => () => {
    dialog.close(answer);
  };
  const agree = button(verb, closer("agreed"), { class: verb === "Delete" ? "primary danger" : "primary" });
  /** @type {Set<Permission>} */
  const offered = new Set();

  const show = () => {
    const { name, existed, takenFrom } = plan.deployment;
    heading.textContent = `${verb === "Deploy" && existed ? "Update" : verb} “${name}”?`;
    account.replaceChildren(...accountOf(plan));
    for (const permission of permissionsIn(plan).filter((needed) => !offered.has(needed))) {
      offered.add(permission);
      permissions.append(checkbox(offers[permission], allowed.has(permission), (checked) => void change(permission, checked)));
    }
    agree.disabled = takenFrom !== undefined && !allowed.has("take-over");
  };
  /**
   * @param {Permission} permission
   * @param {boolean} checked
   */
  const change = async (permission, checked) => {
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    allowed[checked ? "add" : "delete"](permission);
    agree.disabled = permissions.disabled = true;
    try {
      plan = await dryRun([...allowed]);
      show();
    } catch (failure) {
      account.replaceChildren(element("p", { class: "failure", dir: "auto" }, messageOf(failure)));
    }
    permissions.disabled = false;
    focused?.focus();
  };

  show();
  const cancel = button("Cancel", closer(""), { autofocus: "" });
  dialog.append(heading, account, permissions, ...choices, element("div", { class: "buttons" }, cancel, agree));
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => {
    dialog.addEventListener("close", resolve);
  });
  dialog.remove();
  return dialog.returnValue === "agreed" ? { plan, allow: [...allowed] } : null;
}

/** @param {Report} plan */
function accountOf(plan) {
  const warnings = new Set([...(plan.cautions ?? []), ...(plan.notes ?? [])]);
  return [
    element("p", { class: "description" }, `On ${plan.target.description}.`),
    ...[...warnings].map((warning) => element("p", { class: "note", dir: "auto" }, warning)),
    resultTable(allResults(plan), true),
  ];
}

/**
 * @param {Report} plan
 * @returns {Permission[]}
 */
function permissionsIn(plan) {
  const results = allResults(plan);
  return /** @type {Permission[]} */ (Object.keys(offers)).filter(
    (permission) =>
      results.some(({ needs, status }) => needs === permission || (permission === "prune" && status === "pruned")) ||
      (permission === "take-over" && plan.deployment.takenFrom !== undefined),
  );
}

import { DeploymentList } from "./deployments.js";
import { checkbox, element } from "./dom.js";
import { ask } from "./question.js";
import { showReport } from "./report.js";

/** @import { Filling } from "./filling.js" */
/** @import { Deployment, DeployRequest, Host, Progress, Report, Values } from "./model.js" */
/** @import { Outcome } from "./outcome.js" */

/** The controls that deploy a form's values, and the list of what is deployed. */
export class DeployPanel {
  controls = element("fieldset", { class: "deploy", disabled: "" });
  /** @type {DeploymentList} */
  list;
  #host;
  #filling;
  #outcome;
  #dropUnknown = false;
  #dropChoice = checkbox("Drop the unknown fields when deploying", false, (checked) => {
    this.#dropUnknown = checked;
    this.#filling.changed();
  });

  /**
   * @param {Host} host
   * @param {Filling} filling
   * @param {Outcome} outcome
   */
  constructor(host, filling, outcome) {
    this.#host = host;
    this.#filling = filling;
    this.#outcome = outcome;
    this.list = new DeploymentList(
      () => host.deployments(filling.form.target),
      (deployment) => [
        outcome.button("Open", () => this.#open(deployment), { "aria-label": `Open ${deployment.name}` }),
        outcome.button("Delete", () => this.#delete(deployment), { "aria-label": `Delete ${deployment.name}` }),
      ],
    );
    const buttons = [outcome.button("Dry run", () => this.#dryRun()), outcome.button("Deploy", () => this.#deploy(), { class: "primary" })];
    this.controls.append(this.#dropChoice, ...filling.destination.labels, element("div", { class: "buttons" }, ...buttons));
    this.offerToDrop(false);
  }

  /** @param {boolean} enabled */
  enable(enabled) {
    if (enabled && this.controls.disabled) void this.list.refresh();
    this.controls.disabled = !enabled;
  }

  /** @param {boolean} hasUnknownFields */
  offerToDrop(hasUnknownFields) {
    this.#dropChoice.hidden = !hasUnknownFields;
  }

  /** @param {Deployment} deployment */
  async #open(deployment) {
    await this.#filling.open(deployment, await this.#host.values(located(deployment)));
    return `Opened “${deployment.name}”.`;
  }

  /**
   * A dry run may take over another template's deployment, so that its report can tell of that.
   * @returns {DeployRequest}
   */
  #trial() {
    const { form, fields, destination, preview } = this.#filling;
    return {
      ...destination.value,
      platform: form.target,
      revision: preview.shown?.revision ?? "",
      values: fields.entered(),
      regenerate: fields.all.filter((field) => field.regenerate).map((field) => field.parameter.name),
      allow: this.#dropUnknown ? ["take-over", "drop-unknown-fields"] : ["take-over"],
      dryRun: true,
    };
  }

  async #dryRun() {
    await this.#filling.finish();
    const trial = this.#trial();
    // Docker checks a stack without a daemon, which a comparison would need.
    return showReport(await this.#host.deploy({ ...trial, diff: trial.platform !== "swarm", allow: [...trial.allow, "prune"] }));
  }

  async #deploy() {
    const { values } = await this.#filling.finish();
    const [trial, key] = [this.#trial(), this.#filling.key];
    let wait = false;
    const answer = await ask({
      verb: "Deploy",
      dryRun: (allow) => this.#host.deploy({ ...trial, diff: true, allow: [...trial.allow, ...allow] }),
      choices: [checkbox("Wait until it runs", wait, (checked) => (wait = checked))],
    });
    if (!answer) return "Nothing was deployed.";
    const { deployment, target } = answer.plan;
    // Where the record keeps no generated value, the form's is used, which the user may have copied or saved.
    const fresh = Object.fromEntries(Object.entries(values).filter(([name]) => deployment.generated?.includes(name)));
    const allow = [...trial.allow.filter((permission) => permission !== "take-over"), ...answer.allow];
    const agreed = { ...trial, values: { ...fresh, ...trial.values }, regenerate: [], allow, context: target.context, wait, dryRun: false };
    const report = await this.#follow((progress) => this.#host.deploy(agreed, progress));
    await this.#showDeployedValues(report, fresh, key);
    return showReport(report);
  }

  /**
   * The record's generated values may be older than the form's.
   * @param {Report} report
   * @param {Values} fresh those that the form supplied
   * @param {string} key
   */
  async #showDeployedValues({ deployment }, fresh, key) {
    const filling = this.#filling;
    const recorded = deployment.recorded ? await this.#host.values(located({ ...deployment, platform: filling.form.target })).catch(() => null) : null;
    if (recorded) filling.markSaved();
    for (const field of filling.fields.all) field.regenerate = false;
    // The values that the user entered cannot tell a name that is itself generated.
    const unnamed = key === filling.key && filling.preview.shown?.name?.includes("<generated>");
    if (unnamed) filling.destination.value = { ...filling.destination.value, name: deployment.name };
    filling.keepGenerated(recorded ?? fresh, unnamed ? filling.key : key);
  }

  /** @param {Deployment} deployment */
  async #delete(deployment) {
    const request = located(deployment);
    const answer = await ask({ verb: "Delete", dryRun: (allow) => this.#host.remove({ ...request, allow, dryRun: true }) });
    if (!answer) return "Nothing was deleted.";
    const agreed = { ...request, allow: answer.allow, context: answer.plan.target.context, dryRun: false };
    const report = await this.#follow((progress) => this.#host.remove(agreed, progress));
    this.#filling.forgetGenerated();
    return showReport(report);
  }

  /** @param {(progress: Progress) => Promise<Report>} run */
  #follow(run) {
    return this.#outcome.follow(run).finally(() => void this.list.refresh());
  }
}

/** @param {Pick<Deployment, "name" | "namespace" | "platform">} deployment */
function located({ name, namespace = "", platform }) {
  return { name, destination: namespace, platform };
}

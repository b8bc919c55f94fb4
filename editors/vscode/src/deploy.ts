import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { DeployRequest, Report, Target } from "../../form/model.js";
import { nameOf } from "./documents.js";
import type { Program } from "./program.js";

/** Runs `kyaml apply` on a template as it stands in the editor, after naming the target and asking. */
export async function deploy(program: Program, template: vscode.TextDocument, request: DeployRequest): Promise<Report | null> {
  if (!vscode.workspace.isTrusted) throw new Error("Trust this workspace to deploy from it.");
  const options = { input: template.getText(), cwd: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath };
  const common = ["apply", "-", "--report=json", `--stdin-filename=${template.fileName}`];
  if (request.destination) common.push(`--${request.platform === "swarm" ? "stack" : "namespace"}=${request.destination}`);
  const apply = async (...flags: string[]): Promise<unknown> => JSON.parse(await program.run([...common, ...flags], options));

  const context = request.platform === "swarm" ? "" : vscode.workspace.getConfiguration("kyaml", template).get("deploy.context", "");
  const target = (await apply("--show-target", `--context=${context}`)) as Target;
  if (!request.dryRun && !(await agrees(template, target, request.caution))) return null;

  // Any process can read another's arguments, so values travel in a private file.
  const folder = await mkdtemp(path.join(tmpdir(), "kyaml-"));
  try {
    const values = path.join(folder, "values.json");
    await writeFile(values, JSON.stringify(request.values), { mode: 0o600 });
    // The context is the one that the user agreed to, whichever is current by now.
    return (await apply(`--context=${target.context}`, `--param-file=${values}`, `--dry-run=${String(request.dryRun)}`)) as Report;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function agrees(template: vscode.TextDocument, target: Target, caution: string): Promise<boolean> {
  const detail = `It goes to ${target.description}.\n\n${caution}`.trim();
  return (await vscode.window.showWarningMessage(`Deploy ${nameOf(template.uri)}?`, { modal: true, detail }, "Deploy")) !== undefined;
}

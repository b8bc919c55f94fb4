import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Deployment, DeployRequest, Located, Platform, Progress, Report, ReportLine, RunRequest, Values } from "../../form/model.js";
import type { Program } from "./program.js";

/** Runs kyaml's commands for deployments, on a template as it stands in the editor. */
export class Deployer {
  constructor(
    private readonly program: Program,
    private readonly template: vscode.TextDocument,
  ) {
    if (!vscode.workspace.isTrusted) throw new Error("Trust this workspace to deploy from it.");
  }

  async deploy(request: DeployRequest, progress?: Progress): Promise<Report> {
    const { name, values, revision, regenerate, diff = false, wait = false } = request;
    // Any process can read another's arguments, so values travel in a private file.
    const folder = await mkdtemp(path.join(tmpdir(), "kyaml-"));
    try {
      const file = path.join(folder, "values.json");
      await writeFile(file, JSON.stringify(values), { mode: 0o600 });
      const flags = [`--name=${name}`, `--param-file=${file}`, `--revision=${revision}`, `--diff=${String(diff)}`, `--wait=${String(wait)}`];
      return await this.#follow(["apply", ...this.#input(), ...flags, ...regenerate.map((value) => `--regenerate=${value}`)], request, progress);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  remove(request: RunRequest, progress?: Progress): Promise<Report> {
    return this.#follow(["delete", request.name, "--yes"], request, progress);
  }

  async list(platform: Platform): Promise<Deployment[]> {
    return JSON.parse(await this.#run(["list", ...this.#input(), "--output=json", ...this.#place({ platform, destination: "" })])) as Deployment[];
  }

  async values(deployment: Located): Promise<Values> {
    return JSON.parse(await this.#run(["values", deployment.name, ...this.#place(deployment)])) as Values;
  }

  async #follow(args: string[], request: RunRequest, progress?: Progress): Promise<Report> {
    const flags = [...this.#place(request), `--dry-run=${String(request.dryRun)}`, ...request.allow.map((permission) => `--${permission}`)];
    const lines = await this.#run([...args, ...flags, "--report=jsonl"], (line) => {
      const { result } = JSON.parse(line) as ReportLine;
      if (result) progress?.(result);
    });
    const { report } = JSON.parse(lines.trimEnd().split("\n").at(-1) ?? "") as ReportLine;
    if (!report) throw new Error("kyaml ended without a report.");
    return report;
  }

  #input(): string[] {
    return ["-", `--stdin-filename=${this.template.fileName}`];
  }

  /** A given context is the one that the user agreed to, whichever is current by now. */
  #place({ platform, destination, context }: Pick<RunRequest, "platform" | "destination" | "context">): string[] {
    const swarm = platform === "swarm";
    const configured = swarm ? "" : vscode.workspace.getConfiguration("kyaml", this.template).get("deploy.context", "");
    return [`--target=${platform}`, `--context=${context ?? configured}`, ...(destination ? [`--${swarm ? "stack" : "namespace"}=${destination}`] : [])];
  }

  #run(args: string[], onLine?: (line: string) => void): Promise<string> {
    return this.program.run(args, { input: this.template.getText(), cwd: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath, onLine });
  }
}

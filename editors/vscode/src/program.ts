import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";

/** The kyaml binary, and how to run it. */
export class Program {
  readonly command: string;
  readonly bundled: boolean;
  readonly env: NodeJS.ProcessEnv;

  constructor(extension: vscode.Uri) {
    const trusted = vscode.workspace.isTrusted;
    const chosen = trusted ? vscode.workspace.getConfiguration("kyaml").get("path", "").trim() : "";
    this.bundled = chosen === "";
    this.command = this.bundled
      ? vscode.Uri.joinPath(extension, "bin", process.platform === "win32" ? "kyaml.exe" : "kyaml").fsPath
      : expand(chosen);
    this.env = trusted ? process.env : { ...process.env, KYAML_OFFLINE: "1" };
  }

  equals(other: Program): boolean {
    return this.command === other.command && this.env.KYAML_OFFLINE === other.env.KYAML_OFFLINE;
  }

  /** Gives the standard output. Exit status 1 with output is an answer too: it means that problems were found. */
  run(args: string[], options: { input?: string; cwd?: string; timeout?: number; onLine?: (line: string) => void } = {}): Promise<string> {
    const { input, onLine, ...rest } = options;
    return new Promise((resolve, reject) => {
      const child = execFile(this.command, args, { ...rest, env: this.env, maxBuffer: Infinity }, (failure, stdout, stderr) => {
        if (!failure || (failure.code === 1 && stdout !== "")) resolve(stdout);
        else reject(new Error(stderr.trim().replace(/^kyaml: /gm, "") || describe(failure)));
      });
      if (onLine && child.stdout) createInterface(child.stdout).on("line", onLine);
      // A program that exits without reading breaks the pipe, and its exit status says why.
      child.stdin?.on("error", () => undefined).end(input);
    });
  }
}

function describe({ code, message }: { code?: unknown; message: string }): string {
  if (code === "ENOENT") return "there is no such program";
  return code === "EACCES" ? "it is not executable" : message;
}

/** Leaves a bare name for PATH to resolve. */
function expand(setting: string): string {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const expanded = setting.replace(/^~(?=[\\/])/, homedir).replace("${workspaceFolder}", () => folder);
  return /[\\/]/.test(expanded) ? path.resolve(folder, expanded) : expanded;
}

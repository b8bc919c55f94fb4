import * as vscode from "vscode";
import { isServed, onPause } from "./documents.js";
import type { FileStatus, Server } from "./server.js";

/** The status bar's item, and the facts about the active file that menus depend on. */
export class Status implements vscode.Disposable {
  readonly #item = vscode.window.createStatusBarItem("kyaml.status", vscode.StatusBarAlignment.Right, 99);
  readonly #subscriptions: vscode.Disposable;
  #latest = 0;

  constructor(private readonly server: Server) {
    this.#item.name = "KYAML";
    this.#item.command = { title: "Show KYAML's commands", command: "workbench.action.quickOpen", arguments: [">KYAML: "] };
    const refresh = () => void this.#refresh();
    this.#subscriptions = vscode.Disposable.from(
      this.#item,
      server.onDidChange(refresh),
      onPause(refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
      vscode.workspace.onDidOpenTextDocument(refresh), // Also fires when a buffer's language changes.
      // New findings without an edit mean that settings or a schema have arrived.
      vscode.languages.onDidChangeDiagnostics(refresh),
    );
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #refresh(): Promise<void> {
    const turn = ++this.#latest;
    const active = vscode.window.activeTextEditor?.document;
    const document = active && isServed(active) ? active : undefined;
    const asked = document && this.server.state === "running" ? this.server.execute("status", document.uri, {}) : undefined;
    const file = await asked?.catch(() => undefined); // The file may have closed meanwhile.
    if (turn !== this.#latest) return;
    void vscode.commands.executeCommand("setContext", "kyaml.isYaml", document !== undefined);
    if (!document) {
      this.#item.hide();
      return;
    }
    void vscode.commands.executeCommand("setContext", "kyaml.isTemplate", file?.template ?? false);
    this.#show(file);
  }

  #show(file: FileStatus | undefined): void {
    const { state } = this.server;
    const icon = { starting: "$(loading~spin)", running: "$(bracket)", stopped: "$(error)" }[state];
    this.#item.text = file ? `${icon} kyaml: ${file.reader}` : `${icon} kyaml`;
    this.#item.backgroundColor = state === "stopped" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    this.#item.tooltip = file
      ? `Reader: ${file.reader}\nStyle: ${file.style}\nSchema: ${file.schema || "none"}`
      : `The kyaml server is ${state}.`;
    this.#item.show();
  }
}

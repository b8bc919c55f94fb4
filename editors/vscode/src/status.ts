import * as vscode from "vscode";
import { isServed, plain } from "./documents.js";
import type { FileStatus, Server } from "./server.js";

/** The status bar's item, and the facts about the active file that menus depend on. */
export class Status implements vscode.Disposable {
  readonly #item = vscode.window.createStatusBarItem("kyaml.status", vscode.StatusBarAlignment.Right, 99);
  readonly #subscriptions: vscode.Disposable;
  #latest = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    this.#item.name = "KYAML";
    this.#item.command = { title: "Show KYAML's commands", command: "workbench.action.quickOpen", arguments: [">KYAML: "] };
    const refresh = () => void this.#refresh();
    // The answer takes in the whole project, which is too much for every keystroke.
    const refreshAtPause = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(refresh, 300);
    };
    this.#subscriptions = vscode.Disposable.from(
      this.#item,
      server.onDidChange(refresh),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (isServed(document)) refreshAtPause();
      }),
      vscode.window.onDidChangeTextEditorSelection(refreshAtPause), // The cursor picks the document of a stream.
      vscode.window.onDidChangeActiveTextEditor(refresh),
      vscode.workspace.onDidOpenTextDocument(refresh), // Also fires when a buffer's language changes.
      // New findings without an edit mean that settings or a schema have arrived.
      vscode.languages.onDidChangeDiagnostics(refreshAtPause),
    );
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#subscriptions.dispose();
  }

  async #refresh(): Promise<void> {
    const turn = ++this.#latest;
    const active = vscode.window.activeTextEditor;
    const editor = active && isServed(active.document) ? active : undefined;
    const asked = editor && this.server.state === "running" ? this.server.execute("status", editor.document.uri, { position: plain(editor.selection.active) }) : undefined;
    const file = await asked?.catch(() => undefined); // The file may have closed meanwhile.
    if (turn !== this.#latest) return;
    void vscode.commands.executeCommand("setContext", "kyaml.isYaml", editor !== undefined);
    if (!editor) {
      this.#item.hide();
      return;
    }
    void vscode.commands.executeCommand("setContext", "kyaml.isTemplate", file?.template ?? false);
    void vscode.commands.executeCommand("setContext", "kyaml.isBuilt", Boolean(file?.builds.length));
    this.#show(file);
  }

  #show(file: FileStatus | undefined): void {
    const { state } = this.server;
    const icon = { starting: "$(loading~spin)", running: "$(bracket)", stopped: "$(error)" }[state];
    this.#item.text = file ? `${icon} kyaml: ${file.reader} · ${file.role}` : `${icon} kyaml`;
    this.#item.backgroundColor = state === "stopped" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    this.#item.tooltip = file ? explain(file) : `The kyaml server is ${state}.`;
    this.#item.show();
  }
}

const mostBuilds = 5;

function explain(file: FileStatus): vscode.MarkdownString {
  const tooltip = new vscode.MarkdownString();
  const add = (label: string, text: string) => {
    // Names and reasons quote the user's files, so only their code spans count as Markdown.
    const escaped = text.replace(/\s+/g, " ").replace(/(`[^`]+`)|[!-/:-@[-`{-~]/g, (mark, code?: string) => code ?? `\\${mark}`);
    tooltip.appendMarkdown(`**${label}:** ${escaped}\n\n`);
  };
  add("Role", `${file.role}, because ${file.roleReason}`);
  add("Reader", `${file.reader}, because ${file.readerReason}`);
  add("Schema", `${file.schema || "none"}, because ${file.schemaReason}`);
  for (const { name, reason } of file.builds.slice(0, mostBuilds)) add("Build", `${name}, because ${reason}`);
  if (file.builds.length > mostBuilds) add("More builds", String(file.builds.length - mostBuilds));
  add("Style", file.style);
  return tooltip;
}

import * as vscode from "vscode";
import { Builds } from "./builds.js";
import { onPause } from "./documents.js";
import { messageOf } from "./failure.js";
import type { Server } from "./server.js";

const scheme = "kyaml-preview";

type Kind = "rendered" | "built";

export interface Content {
  /** Shown as comments above the text. */
  notes: string[];
  /** Without one, the last text stays. */
  text?: string | undefined;
}

/** Read-only documents that show, as it is typed, a template filled with its defaults or what a build gives. */
export class Previews implements vscode.Disposable, vscode.TextDocumentContentProvider {
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.#changed.event;
  readonly #builds: Builds;
  /** By preview. It stays in view while the source is half typed. */
  readonly #lastText = new Map<string, string>();
  readonly #subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.#builds = new Builds(server);
    // A build reads many files, open or not, and only the server knows which.
    const refresh = () => {
      for (const { document } of vscode.window.visibleTextEditors) {
        if (document.uri.scheme === scheme) this.#changed.fire(document.uri);
      }
    };
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.#lastText.delete(uri.toString())),
      onPause(refresh),
      server.onDidChange(refresh),
      vscode.workspace.onDidSaveTextDocument(refresh),
      vscode.window.onDidChangeVisibleTextEditors(refresh),
      vscode.window.onDidChangeWindowState(refresh),
    );
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async openTemplate(template: vscode.Uri): Promise<void> {
    await this.server.execute("parameters", template, {}); // It fails, with the reason, for what is not a template.
    await this.#show(previewOf(template, "rendered"));
  }

  /** Takes a file or its preview, and may first ask for a choice. */
  async openBuild(uri: vscode.Uri, ask?: "chooseBuild" | "chooseValues"): Promise<void> {
    const source = uri.scheme === scheme ? vscode.Uri.parse(uri.query) : uri;
    const preview = previewOf(source, "built");
    await this.#builds[ask ?? "settle"](source);
    if (ask) this.#lastText.delete(preview.toString());
    await this.#show(preview);
  }

  async provideTextDocumentContent(preview: vscode.Uri): Promise<string> {
    const source = vscode.Uri.parse(preview.query);
    const asked = preview.fragment === "built" ? this.#builds.contentOf(source) : this.#render(source);
    const { notes, text } = await asked.catch((failure: unknown): Content => ({ notes: [`Not up to date: ${messageOf(failure)}`] }));
    if (text !== undefined) this.#lastText.set(preview.toString(), text);
    // Beside another editor, a long reason would run out of view.
    const comments = notes.flatMap((note) => note.replace(/(?=.{61})(.{1,60}|\S+) /g, "$1\n").split("\n")).map((line) => `# ${line}\n`);
    return comments.join("") + (this.#lastText.get(preview.toString()) ?? "");
  }

  async #render(source: vscode.Uri): Promise<Content> {
    const template = await vscode.workspace.openTextDocument(source);
    const { manifest, errors = [], warnings = [] } = await this.server.execute("render", template.uri, {});
    return { notes: [...errors.map(({ message }) => message), ...warnings], text: manifest };
  }

  async #show(preview: vscode.Uri): Promise<void> {
    this.#changed.fire(preview);
    const shown = vscode.window.visibleTextEditors.some(({ document }) => document.uri.toString() === preview.toString());
    if (!shown) await vscode.window.showTextDocument(preview, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false });
  }
}

/** Returns the preview that has the focus, if one does. */
export function activePreview(): vscode.Uri | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === scheme ? uri : undefined;
}

/** The folder lets tabs tell one kustomization's preview from another's. */
function previewOf(source: vscode.Uri, kind: Kind): vscode.Uri {
  const stem = source.path.split("/").filter(Boolean).slice(-2).join("/").replace(/\.(k?ya?ml|json)$/, "");
  return vscode.Uri.from({ scheme, path: `/${stem} (${kind}).yaml`, query: source.toString(), fragment: kind });
}

import * as vscode from "vscode";
import { nameOf, onPause } from "./documents.js";
import { messageOf } from "./failure.js";
import type { Server } from "./server.js";

const scheme = "kyaml-preview";

/** Read-only documents that show a template filled with its defaults, as it is typed. */
export class Previews implements vscode.Disposable, vscode.TextDocumentContentProvider {
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.#changed.event;
  /** By preview. It stays in view while the template is half typed. */
  readonly #lastManifest = new Map<string, string>();
  readonly #subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.#lastManifest.delete(uri.toString())),
      onPause(({ uri }) => {
        this.#changed.fire(previewOf(uri));
      }),
    );
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async open(template: vscode.Uri): Promise<void> {
    await this.server.execute("parameters", template, {}); // It fails, with the reason, for what is not a template.
    await vscode.window.showTextDocument(previewOf(template), { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false });
  }

  async provideTextDocumentContent(preview: vscode.Uri): Promise<string> {
    let notes: string[];
    try {
      const template = await vscode.workspace.openTextDocument(vscode.Uri.parse(preview.query));
      const { manifest, errors = [], warnings = [] } = await this.server.execute("render", template.uri, {});
      this.#lastManifest.set(preview.toString(), manifest);
      notes = [...errors.map(({ message }) => message), ...warnings];
    } catch (failure) {
      notes = [`Not up to date: ${messageOf(failure)}`];
    }
    const comments = notes.flatMap((note) => note.split("\n")).map((line) => `# ${line}\n`);
    return comments.join("") + (this.#lastManifest.get(preview.toString()) ?? "");
  }
}

function previewOf(template: vscode.Uri): vscode.Uri {
  const stem = nameOf(template).replace(/\.(k?ya?ml|json)$/, "");
  return vscode.Uri.from({ scheme, path: `/${stem} (rendered).yaml`, query: template.toString() });
}

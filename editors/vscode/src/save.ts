import * as vscode from "vscode";
import { selector } from "./documents.js";
import { ownChoice } from "./settings.js";

const noticeSave = vscode.CodeActionKind.Source.append("kyaml.noticeSave");

/**
 * Lets the user's general editor settings outrank our defaults for YAML.
 *
 * VS Code ranks an extension's defaults for a language above what the user has set
 * for all languages, and does not tell a formatter that it runs for a save. But it asks
 * for the code actions on save just before, and our defaults list one that does nothing.
 */
export class SaveGuard implements vscode.Disposable {
  readonly #saving = new WeakSet<vscode.TextDocument>();
  readonly #subscriptions: vscode.Disposable;
  #asked = false;

  constructor(private readonly extensionId: string) {
    const provideCodeActions = (document: vscode.TextDocument, _: unknown, { only }: vscode.CodeActionContext) => {
      if (only?.value === noticeSave.value) this.#saving.add(document);
      return [];
    };
    this.#subscriptions = vscode.Disposable.from(
      vscode.languages.registerCodeActionsProvider(selector, { provideCodeActions }, { providedCodeActionKinds: [noticeSave] }),
      vscode.workspace.onDidSaveTextDocument((document) => this.#saving.delete(document)),
      // A save that fails has no event of its own.
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => kind && this.#saving.delete(textEditor.document)),
    );
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  forbidsFormatting(document: vscode.TextDocument): boolean {
    if (!this.#saving.has(document)) return false;
    const editor = vscode.workspace.getConfiguration("editor", document);
    if (ownChoice(editor, "formatOnSave") === false) return true;
    const formatter = ownChoice(editor, "defaultFormatter");
    if (typeof formatter !== "string" || formatter.toLowerCase() === this.extensionId) return false;
    void this.#askWhichFormatter(editor, formatter);
    return true;
  }

  /** Only a setting for the language can hand the job to another formatter. */
  async #askWhichFormatter(editor: vscode.WorkspaceConfiguration, other: string): Promise<void> {
    if (this.#asked) return;
    this.#asked = true;
    const question = `Your default formatter is ${other}, so kyaml did not format on save. Which should format YAML?`;
    const answer = await vscode.window.showInformationMessage(question, "kyaml", other);
    if (answer === undefined) return;
    await editor.update("defaultFormatter", answer === other ? other : this.extensionId, vscode.ConfigurationTarget.Global, true);
  }
}

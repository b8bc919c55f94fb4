import * as vscode from "vscode";
import { nameOf } from "./documents.js";
import type { FolderConversion, Server } from "./server.js";

type File = FolderConversion["files"][number];

/** How many lines of a list fit in a dialog. The log gets them all. */
const shownLines = 8;

/** Shows what converting a folder would change, then converts and saves the files that the user picks. */
export async function convertFolder(server: Server, log: vscode.OutputChannel, clicked?: vscode.Uri): Promise<void> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const dialog = { canSelectFiles: false, canSelectFolders: true, defaultUri, openLabel: "Convert" };
  const folder = clicked ?? (await vscode.window.showOpenDialog(dialog))?.[0];
  if (!folder) return;
  const chosen = await choose(folder, await server.execute("convertFolder", folder, { dryRun: true }), log);
  if (!chosen?.length) return;
  const edited = new Set(vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.toString()));
  const { changed } = await server.execute("convertFolder", folder, { preview: false, files: chosen.map(({ uri }) => uri) });
  await save(changed.map((uri) => vscode.Uri.parse(uri)), edited);
}

async function choose(folder: vscode.Uri, { files, left }: FolderConversion, log: vscode.OutputChannel): Promise<File[] | undefined> {
  const lists = [
    listed("These values will be read otherwise:", files.flatMap(({ meanings }) => meanings), log),
    listed("These stay as they are:", left, log),
  ].filter(Boolean);
  if (files.length === 0) {
    void vscode.window.showInformationMessage(`There is nothing to convert in ${nameOf(folder)}.`, { modal: left.length > 0, detail: lists.join("") });
    return undefined;
  }
  const [all, some] = ["Convert All", "Choose Files"];
  const detail = [...lists, "The files will be saved."].join("\n\n");
  const answer = await vscode.window.showInformationMessage(`Convert ${counted(files)} in ${nameOf(folder)} to KYAML?`, { modal: true, detail }, all, some);
  if (answer !== some) return answer ? files : undefined;
  const items = files.map((file) => ({
    file,
    label: vscode.Uri.parse(file.uri).path.slice(folder.path.length + 1),
    detail: file.meanings.map((note) => note.replace(/^.*?:(\d+): /, "line $1: ")).join(" · "),
    picked: true,
  }));
  const picked = await vscode.window.showQuickPick(items, { canPickMany: true, ignoreFocusOut: true, matchOnDetail: true, title: "Convert to KYAML and save" });
  return picked?.map(({ file }) => file);
}

function listed(heading: string, lines: string[], log: vscode.OutputChannel): string {
  if (lines.length <= shownLines) return lines.length > 0 ? [heading, ...lines].join("\n") : "";
  log.appendLine([heading, ...lines].join("\n"));
  return [heading, ...lines.slice(0, shownLines), `and ${String(lines.length - shownLines)} more; see “KYAML: Show Log”`].join("\n");
}

/** Asks before it saves a file that also holds the user's own unsaved edits. */
async function save(files: vscode.Uri[], edited: Set<string>): Promise<void> {
  const saveEach = async (uris: vscode.Uri[]) => {
    const failed: string[] = [];
    for (const uri of uris) {
      const document = await vscode.workspace.openTextDocument(uri);
      if (document.isDirty && !(await document.save())) failed.push(nameOf(uri));
    }
    if (failed.length > 0) throw new Error(`Converted, but could not save: ${failed.join(", ")}`);
  };
  const unsaved = files.filter((uri) => edited.has(uri.toString()));
  await saveEach(files.filter((uri) => !unsaved.includes(uri)));
  if (unsaved.length > 0) {
    const question = `Converted ${counted(files)}. You had unsaved edits in ${unsaved.map(nameOf).join(", ")}.`;
    if (await vscode.window.showWarningMessage(question, "Save")) await saveEach(unsaved);
  } else if (files.length > 0) {
    void vscode.window.showInformationMessage(`Converted and saved ${counted(files)}.`);
  }
}

function counted({ length }: unknown[]): string {
  return length === 1 ? "1 file" : `${String(length)} files`;
}

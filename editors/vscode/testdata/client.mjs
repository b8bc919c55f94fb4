// What the test does through VS Code's API. Each function here runs inside extensions/driver.

import { request } from "node:http";
import { json } from "node:stream/consumers";

export async function inEditor(task, ...args) {
  const response = await new Promise((resolve, reject) => {
    request({ socketPath: `${process.env.SCRATCH}/driver.sock`, method: "POST", agent: false }, resolve)
      .on("error", reject)
      .end(JSON.stringify({ source: task.toString(), args }));
  });
  const { result, failure } = await json(response);
  if (failure) throw new Error(failure);
  return result;
}

const remote = (task) => inEditor.bind(null, task);

export const run = remote(async (vscode, command) => void (await vscode.commands.executeCommand(command)));

export const open = remote(async (vscode, file, language) => {
  let document = await vscode.workspace.openTextDocument(file);
  if (language) document = await vscode.languages.setTextDocumentLanguage(document, language);
  await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.One, preview: false });
  return document.languageId;
});

export const text = remote((vscode) => vscode.window.activeTextEditor.document.getText());

/** Replaces the active editor's text, and puts the cursor where it has a ‸. */
export const enter = remote(async (vscode, marked) => {
  const editor = vscode.window.activeTextEditor;
  const all = new vscode.Range(0, 0, editor.document.lineCount, 0);
  await editor.edit((edit) => edit.replace(all, marked.replace("‸", "")));
  const cursor = editor.document.positionAt(Math.max(0, marked.indexOf("‸")));
  editor.selection = new vscode.Selection(cursor, cursor);
  await vscode.commands.executeCommand("noop"); // Its answer shows that the window has the selection.
});

export const findings = remote((vscode) =>
  vscode.languages.getDiagnostics(vscode.window.activeTextEditor.document.uri).map(({ code, message }) => `${code.value ?? code}: ${message}`),
);

export const completions = remote(async (vscode) => {
  const { document, selection } = vscode.window.activeTextEditor;
  const list = await vscode.commands.executeCommand("vscode.executeCompletionItemProvider", document.uri, selection.active);
  return list.items.filter(({ kind }) => kind !== vscode.CompletionItemKind.Text).map(({ label }) => label.label ?? label);
});

/** Changes a user setting, for one language if that is given. Null removes it. */
export const set = remote((vscode, key, value, languageId) =>
  vscode.workspace.getConfiguration(undefined, languageId && { languageId }).update(key, value ?? undefined, true, Boolean(languageId)),
);

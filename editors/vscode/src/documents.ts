import * as vscode from "vscode";

/** YAML, and the names that other extensions give to kinds of it. The manifest activates on the same list. */
const languages = [
  "yaml",
  "dockercompose",
  "github-actions-workflow",
  "helm",
  "ansible",
  "azure-pipelines",
  "home-assistant",
  "manifest-yaml",
  "spring-boot-properties-yaml",
  "yaml-textmate",
  "yaml-tmlanguage",
];

/** A chart's files that are not YAML, whatever language they have. */
const chartTexts = ["**/templates/**/_*.tpl", "**/templates/NOTES.txt"];

export const selector = [
  ...languages.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
  ...chartTexts.map((pattern) => ({ pattern, scheme: "file" })),
];

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(selector, document) > 0;
}

export function nameOf(uri: vscode.Uri): string {
  return uri.path.slice(uri.path.lastIndexOf("/") + 1);
}

/** A position as the protocol has it. */
export function plain({ line, character }: vscode.Position): object {
  return { line, character };
}

/**
 * Calls a listener once typing in a document pauses. What follows a document
 * this way reads all of it, which is too much for every keystroke.
 */
export function onPause(listener: (document: vscode.TextDocument) => void): vscode.Disposable {
  const timers = new Map<vscode.TextDocument, NodeJS.Timeout>();
  const subscription = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (contentChanges.length === 0 || !isServed(document)) return;
    clearTimeout(timers.get(document));
    const fire = () => {
      timers.delete(document);
      listener(document);
    };
    timers.set(document, setTimeout(fire, 150));
  });
  return new vscode.Disposable(() => {
    subscription.dispose();
    timers.forEach(clearTimeout);
  });
}

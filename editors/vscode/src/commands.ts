import * as vscode from "vscode";
import { convertFolder } from "./convert-folder.js";
import { isServed, plain } from "./documents.js";
import { messageOf } from "./failure.js";
import type { Forms } from "./forms.js";
import { activePreview, type Previews } from "./previews.js";
import type { Server } from "./server.js";

/** Registers the palette's commands. They are under kyaml.editor, since the server's own take the shorter names. */
export function registerCommands(server: Server, previews: Previews, forms: Forms, log: vscode.OutputChannel): vscode.Disposable {
  const built = (clicked?: vscode.Uri) => clicked ?? activePreview() ?? activeEditor().document.uri;
  const commands: Record<string, (clicked?: vscode.Uri) => unknown> = {
    convertToKyaml: () => convert(server, "kyaml"),
    convertToBlock: () => convert(server, "block"),
    convertFolder: (clicked) => convertFolder(server, log, clicked),
    fixAll: () => server.execute("fixAll", activeEditor().document.uri, {}),
    makeTemplate: () => server.execute("makeTemplate", activeEditor().document.uri, {}),
    copyKeyPath: () => copyKeyPath(server),
    preview: (clicked) => previews.openTemplate(clicked ?? activeEditor().document.uri),
    previewBuild: (clicked) => previews.openBuild(built(clicked)),
    chooseBuild: (clicked) => previews.openBuild(built(clicked), "chooseBuild"),
    chooseValues: (clicked) => previews.openBuild(built(clicked), "chooseValues"),
    form: (clicked) => forms.open(clicked ?? activeEditor().document.uri),
    restart: () => server.restart(),
    showLog: () => {
      log.show();
    },
  };
  const registrations = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`kyaml.editor.${name}`, async (argument: unknown) => {
      try {
        await run(argument instanceof vscode.Uri ? argument : undefined);
      } catch (failure) {
        if (!(failure instanceof vscode.CancellationError)) void vscode.window.showErrorMessage(messageOf(failure));
      }
    }),
  );
  return vscode.Disposable.from(...registrations);
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isServed(editor.document)) throw new Error("Open a YAML file first.");
  return editor;
}

/** Converts the documents that the selection touches, or with no selection the file. */
function convert(server: Server, to: "kyaml" | "block"): Promise<unknown> {
  const { document, selection } = activeEditor();
  const range = selection.isEmpty ? undefined : { start: plain(selection.start), end: plain(selection.end) };
  return server.execute("convert", document.uri, { to, range });
}

async function copyKeyPath(server: Server): Promise<void> {
  const { document, selection } = activeEditor();
  const path = await server.execute("keyPath", document.uri, { position: plain(selection.active) });
  if (!path) throw new Error("There is no key at the cursor.");
  await vscode.env.clipboard.writeText(path);
  vscode.window.setStatusBarMessage(`Copied ${path}`, 4000);
}

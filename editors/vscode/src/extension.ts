import * as vscode from "vscode";
import { registerCommands } from "./commands.js";
import { Forms } from "./forms.js";
import { Previews } from "./previews.js";
import { explainOtherServer } from "./other-server.js";
import { SaveGuard } from "./save.js";
import { Server } from "./server.js";
import { Status } from "./status.js";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("KYAML", { log: true });
  const saveGuard = new SaveGuard(context.extension.id);
  server = new Server(context.extensionUri, log, saveGuard);
  const previews = new Previews(server);
  const forms = new Forms(context.extensionUri, server, context.workspaceState);
  context.subscriptions.push(
    log,
    saveGuard,
    server,
    previews,
    forms,
    new Status(server),
    registerCommands(server, previews, forms, log),
    explainOtherServer(context.globalState),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

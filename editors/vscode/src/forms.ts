import * as vscode from "vscode";
import type { Draft, Host, Progress } from "../../form/model.js";
import type { Call, FromWebview, ToWebview } from "../webview/messages.js";
import { Deployer } from "./deploy.js";
import { nameOf, onPause } from "./documents.js";
import { messageOf } from "./failure.js";
import type { Server } from "./server.js";

/** The open parameter forms, one for each template. */
export class Forms implements vscode.Disposable {
  readonly #panels = new Map<string, FormPanel>();
  readonly #subscriptions: vscode.Disposable;
  #closing = false;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly server: Server,
    private readonly state: vscode.Memento,
  ) {
    this.#subscriptions = vscode.Disposable.from(
      onPause(({ uri }) => void this.#panels.get(uri.toString())?.refresh()),
      server.onDidChange(() => {
        if (server.state === "running") for (const form of this.#panels.values()) void form.refresh();
      }),
    );
  }

  dispose(): void {
    this.#closing = true;
    this.#subscriptions.dispose();
    for (const { panel } of this.#panels.values()) panel.dispose();
  }

  async open(template: vscode.Uri): Promise<void> {
    await this.server.execute("parameters", template, {}); // It fails, with the reason, for what is not a template.
    const key = template.toString();
    const open = this.#panels.get(key);
    if (open) {
      open.panel.reveal();
      return;
    }
    const form = new FormPanel(template, this.server, this.state, vscode.Uri.joinPath(this.extension, "dist", "webview"));
    this.#panels.set(key, form);
    form.panel.onDidDispose(() => {
      this.#panels.delete(key);
      // A draft outlasts a reload of the window, but not a form that the user closes.
      if (!this.#closing) void this.state.update(draftKey(template), undefined);
    });
  }
}

const draftKey = (template: vscode.Uri) => `draft:${template.toString()}`;

/** A webview that shows the shared form, and the host that answers it. */
class FormPanel {
  readonly panel: vscode.WebviewPanel;
  /** Undefined once the panel is closed, when an answer may still be on its way. */
  #webview: vscode.Webview | undefined;

  readonly #host: Host = {
    render: async (request) => this.server.execute("render", (await this.#document()).uri, request),
    deploy: async (request, progress) => (await this.#deployer()).deploy(request, progress),
    remove: async (request, progress) => (await this.#deployer()).remove(request, progress),
    deployments: async (platform) => (await this.#deployer()).list(platform),
    values: async (deployment) => (await this.#deployer()).values(deployment),
    loadValues: async () => {
      const [chosen] = (await vscode.window.showOpenDialog({ defaultUri: this.#folder(), openLabel: "Load Values" })) ?? [];
      if (!chosen) return null;
      const text = (await vscode.workspace.openTextDocument(chosen)).getText();
      return this.server.execute("readValues", (await this.#document()).uri, { name: nameOf(chosen), text });
    },
    keepDraft: async (draft) => this.state.update(draftKey(this.template), draft),
    copy: async (text) => vscode.env.clipboard.writeText(text),
    save: async ({ name, text }) => {
      const folder = this.#folder();
      const chosen = await vscode.window.showSaveDialog({ defaultUri: folder && vscode.Uri.joinPath(folder, name) });
      if (chosen) await vscode.workspace.fs.writeFile(chosen, Buffer.from(text));
      return chosen !== undefined;
    },
  };

  constructor(
    private readonly template: vscode.Uri,
    private readonly server: Server,
    private readonly state: vscode.Memento,
    assets: vscode.Uri,
  ) {
    this.panel = vscode.window.createWebviewPanel("kyaml.form", `Form: ${nameOf(template)}`, vscode.ViewColumn.Beside, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [assets],
      // The alternative, saved state, would write passwords to disk.
      retainContextWhenHidden: true,
    });
    this.#webview = this.panel.webview;
    this.#webview.onDidReceiveMessage((message: FromWebview) => (message.method === "ready" ? this.refresh() : this.#answer(message)));
    this.#webview.html = page(this.#webview, assets);
    this.panel.onDidDispose(() => (this.#webview = undefined));
  }

  async refresh(): Promise<void> {
    try {
      const form = await this.server.execute("parameters", (await this.#document()).uri, {});
      const whyNoDeploy = vscode.workspace.isTrusted ? "" : "Trust this workspace to deploy from it.";
      this.#post({ type: "subject", subject: { form, whyNoDeploy, draft: this.state.get<Draft>(draftKey(this.template)) } });
    } catch (failure) {
      this.#post({ type: "problem", message: messageOf(failure) });
    }
  }

  async #answer({ id, method, argument }: Call): Promise<void> {
    const progress: Progress = (result) => {
      this.#post({ type: "progress", id, result });
    };
    try {
      this.#post({ type: "answer", id, result: await this.#host[method](argument as never, progress) });
    } catch (failure) {
      this.#post({ type: "failure", id, message: messageOf(failure) });
    }
  }

  #folder(): vscode.Uri | undefined {
    return this.template.scheme === "file" ? vscode.Uri.joinPath(this.template, "..") : vscode.workspace.workspaceFolders?.[0]?.uri;
  }

  async #deployer(): Promise<Deployer> {
    return new Deployer(this.server.program, await this.#document());
  }

  /** Opens the template again if its editor was closed, so that the server knows it. */
  #document(): Thenable<vscode.TextDocument> {
    return vscode.workspace.openTextDocument(this.template);
  }

  #post(message: ToWebview): void {
    void this.#webview?.postMessage(message);
  }
}

function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${address("main.css")}">
    <script defer src="${address("main.js")}"></script>
  </head>
  <body></body>
</html>`;
}

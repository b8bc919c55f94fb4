import * as vscode from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  type CloseHandlerResult,
  type LanguageClientOptions,
} from "vscode-languageclient/node";
import type { Form, Rendering, RenderRequest, Values } from "../../form/model.js";
import { ActionCommands } from "./action-commands.js";
import { selector } from "./documents.js";
import { messageOf } from "./failure.js";
import { Program } from "./program.js";
import type { SaveGuard } from "./save.js";
import { ownChoice, serverSettings } from "./settings.js";

export interface FileStatus {
  role: string;
  roleReason: string;
  reader: string;
  readerReason: string;
  schema: string;
  schemaReason: string;
  builds: { name: string; reason: string }[];
  style: string;
  template: boolean;
}

export interface BuildChoice {
  build?: string;
  values?: string[];
}

export interface Built {
  build: string;
  builds: string[];
  values: string[];
  valuesUsed: string[];
  /** Absent if the build failed. */
  text?: string;
  faults: string[];
}

export interface FolderConversion {
  changed: string[];
  files: { uri: string; meanings: string[] }[];
  left: string[];
}

/** The server's commands. Each also takes the `uri` that it is about. */
interface Commands {
  build: { takes: BuildChoice; gives: Built };
  convert: { takes: { to: "kyaml" | "block"; range?: object }; gives: unknown };
  convertFolder: { takes: { dryRun: true } | { preview: false; files: string[] }; gives: FolderConversion };
  fixAll: { takes: object; gives: unknown };
  makeTemplate: { takes: object; gives: unknown };
  keyPath: { takes: { position: object }; gives: string | null };
  parameters: { takes: object; gives: Form };
  render: { takes: Partial<RenderRequest>; gives: Rendering };
  readValues: { takes: { name: string; text: string }; gives: Values };
  status: { takes: { position: object }; gives: FileStatus };
}

/** A server that crashes this often within this time is left stopped. */
const crashLimit = { count: 5, milliseconds: 3 * 60_000 };

/** Runs the language server, and keeps it running. */
export class Server implements vscode.Disposable {
  state: "starting" | "running" | "stopped" = "starting";
  program: Program;

  readonly #changed = new vscode.EventEmitter<void>();
  /** Fires when the state or the settings change, and with them perhaps any answer. */
  readonly onDidChange = this.#changed.event;

  readonly #actionCommands = new ActionCommands();
  readonly #subscriptions: vscode.Disposable;
  #client: LanguageClient | undefined;
  #crashes: number[] = [];
  /** Restarts take turns, so that two servers never run at once. */
  #lastRestart = Promise.resolve();

  constructor(
    private readonly extension: vscode.Uri,
    private readonly log: vscode.LogOutputChannel,
    private readonly saveGuard: SaveGuard,
  ) {
    this.program = new Program(extension);
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      this.#actionCommands,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.#followProgram()),
      vscode.workspace.onDidChangeConfiguration((change) => this.#reconfigure(change)),
    );
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  restart(): Promise<void> {
    this.#lastRestart = this.#lastRestart.then(() => this.stop()).then(() => this.#start());
    return this.#lastRestart;
  }

  /** Trusting a workspace can change the program through two events, and one restart is enough. */
  #followProgram(): Promise<void> {
    this.#lastRestart = this.#lastRestart.then(async () => {
      if (this.program.equals(new Program(this.extension))) return;
      await this.stop();
      await this.#start();
    });
    return this.#lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    // The client kills a server that does not stop in time.
    await client?.dispose().catch((failure: unknown) => {
      this.log.warn(`Stopping the server: ${messageOf(failure)}`);
    });
  }

  async execute<C extends keyof Commands>(command: C, uri: vscode.Uri, argument: Commands[C]["takes"]): Promise<Commands[C]["gives"]> {
    await this.#lastRestart;
    if (!this.#client || this.state === "stopped") throw new Error("The kyaml server is not running. Run “KYAML: Restart Server”.");
    const answer: unknown = await this.#client.sendRequest(ExecuteCommandRequest.type, {
      command: `kyaml.${command}`,
      arguments: [{ uri: uri.toString(), ...argument }],
    });
    return answer;
  }

  async #start(): Promise<void> {
    this.#enter("starting");
    this.#crashes = [];
    const { command, env, bundled } = (this.program = new Program(this.extension));
    try {
      // Asking first gives a plain reason, where the client would give several obscure ones.
      this.log.info(`${command}: ${(await this.program.run(["version"], { timeout: 60_000 })).trim()}`);
      const client = new LanguageClient("kyaml", "KYAML", { command, args: ["lsp"], options: { env } }, this.#clientOptions());
      client.onDidChangeState(({ newState }) => {
        if (client === this.#client && newState === State.Running) this.#enter("running");
      });
      this.#client = client;
      await client.start();
    } catch (failure) {
      const cure = bundled ? "Install the .vsix for this platform, or set kyaml.path." : "Correct kyaml.path, or clear it to use the bundled server.";
      void this.#giveUp(`Cannot start ${command}: ${messageOf(failure)}. ${cure}`);
    }
  }

  #clientOptions(): LanguageClientOptions {
    return {
      documentSelector: selector,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: () => serverSettings("kyaml"),
      initializationFailedHandler: () => false,
      errorHandler: { error: () => ({ action: ErrorAction.Continue, handled: true }), closed: () => this.#crashed() },
      middleware: {
        willSaveWaitUntil: () => Promise.resolve([]),
        provideDocumentFormattingEdits: (document, options, token, next) =>
          this.saveGuard.forbidsFormatting(document) ? [] : next(document, options, token),
        provideDocumentRangeFormattingEdits: (document, range, options, token, next) =>
          this.saveGuard.forbidsFormatting(document) ? [] : next(document, range, options, token),
        provideOnTypeFormattingEdits: (document, position, typed, options, token, next) =>
          ownChoice(vscode.workspace.getConfiguration("editor", document), "formatOnType") === false ? [] : next(document, position, typed, options, token),
        resolveCodeAction: async (action, token, next) => {
          const resolved = await next(action, token);
          if (resolved) this.#actionCommands.bind(resolved);
          return resolved;
        },
        workspace: {
          configuration: ({ items }) =>
            items.map(({ section = "kyaml", scopeUri }) => serverSettings(section, scopeUri ? vscode.Uri.parse(scopeUri) : undefined)),
        },
      },
    };
  }

  #crashed(): CloseHandlerResult {
    const now = Date.now();
    this.#crashes = [...this.#crashes.filter((time) => now - time < crashLimit.milliseconds), now];
    if (this.#crashes.length >= crashLimit.count) {
      void this.#giveUp("The kyaml server keeps crashing, so it was not restarted. Its log may say why.");
      return { action: CloseAction.DoNotRestart, handled: true };
    }
    this.#enter("starting");
    if (this.#crashes.length === 1) void this.#offer(vscode.window.showWarningMessage("The kyaml server stopped unexpectedly, and is restarting.", "Show Log"));
    return { action: CloseAction.Restart, handled: true };
  }

  async #giveUp(message: string): Promise<void> {
    this.#enter("stopped");
    this.log.error(message);
    await this.#offer(vscode.window.showErrorMessage(message, "Restart", "Open Settings", "Show Log"));
  }

  async #offer(choice: Thenable<string | undefined>): Promise<void> {
    switch (await choice) {
      case "Restart":
        return this.restart();
      case "Open Settings":
        return vscode.commands.executeCommand("workbench.action.openSettings", "kyaml.path");
      case "Show Log":
        this.log.show();
    }
  }

  async #reconfigure(change: vscode.ConfigurationChangeEvent): Promise<void> {
    if (change.affectsConfiguration("kyaml.path")) await this.#followProgram();
    if (this.#client?.isRunning() && (change.affectsConfiguration("kyaml") || change.affectsConfiguration("yaml"))) {
      await this.#client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
      this.#changed.fire();
    }
  }

  #enter(state: Server["state"]): void {
    this.state = state;
    this.#changed.fire();
  }
}

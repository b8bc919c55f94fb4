import * as vscode from "vscode";
import type { Content } from "./previews.js";
import type { BuildChoice, Built, Server } from "./server.js";

/** What Kustomize or Helm makes of a file, under the user's choice of build and values. */
export class Builds {
  /** By the file's URI. */
  readonly #choices = new Map<string, BuildChoice>();

  constructor(private readonly server: Server) {}

  async contentOf(source: vscode.Uri): Promise<Content> {
    const built = await this.#run(source);
    const notes = [`Build: ${built.build}${built.builds.length > 1 ? ` (one of ${String(built.builds.length)})` : ""}`];
    if (built.values.length + built.valuesUsed.length > 0) notes.push(`Values: ${built.valuesUsed.join(", ") || "the chart's defaults"}`);
    if (built.text === undefined) notes.push("Not up to date: the build fails.");
    if (built.text === "") notes.push("This gives no objects.");
    return { notes: [...notes, ...built.faults], text: built.text };
  }

  /**
   * Holds on to one of the builds that read a file, so that the preview does not jump
   * to another while a kustomization is half typed. It fails if there is none.
   */
  async settle(source: vscode.Uri): Promise<Built> {
    const built = await this.#run(source).catch(() => {
      this.#choices.delete(source.toString()); // The chosen build may be gone.
      return this.#run(source);
    });
    this.#choose(source, { build: built.build });
    return built;
  }

  async chooseBuild(source: vscode.Uri): Promise<void> {
    const { build, builds } = await this.settle(source);
    const items = builds.map((label) => ({ label, description: label === build ? "current" : "" }));
    const picked = await vscode.window.showQuickPick(items, { placeHolder: "The build to preview" });
    if (!picked) throw new vscode.CancellationError();
    this.#choose(source, { build: picked.label });
  }

  async chooseValues(source: vscode.Uri): Promise<void> {
    const { build, values, valuesUsed } = await this.settle(source);
    if (values.length === 0) throw new Error(`${build} has no values files to choose from.`);
    const items = [[], ...values.map((name) => [name])].map((files) => ({
      files,
      label: files[0] ?? "The chart's defaults",
      description: files[0] === valuesUsed[0] ? "current" : "",
    }));
    const picked = await vscode.window.showQuickPick(items, { placeHolder: "The values file to preview with" });
    if (!picked) throw new vscode.CancellationError();
    this.#choose(source, { values: picked.files });
  }

  #choose(source: vscode.Uri, change: BuildChoice): void {
    this.#choices.set(source.toString(), { ...this.#choices.get(source.toString()), ...change });
  }

  #run(source: vscode.Uri): Promise<Built> {
    return this.server.execute("build", source, this.#choices.get(source.toString()) ?? {});
  }
}

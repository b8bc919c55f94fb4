import * as vscode from "vscode";

/** How many resolved actions may wait to be chosen. */
const mostKept = 32;

/**
 * Keeps the command that follows a code action's edit from being lost.
 *
 * VS Code holds a command's arguments only until it asks for the actions again, which the edit
 * itself may make it do. So each action gets a command of its own, which needs no arguments.
 */
export class ActionCommands implements vscode.Disposable {
  readonly #registered: vscode.Disposable[] = [];
  #count = 0;

  dispose(): void {
    vscode.Disposable.from(...this.#registered).dispose();
  }

  bind(action: vscode.CodeAction): void {
    const original = action.command;
    if (!original?.arguments?.length) return;
    const command = `_${original.command}.${String(++this.#count)}`;
    const given: unknown[] = original.arguments;
    this.#registered.push(vscode.commands.registerCommand(command, () => vscode.commands.executeCommand(original.command, ...given)));
    if (this.#registered.length > mostKept) this.#registered.shift()?.dispose();
    action.command = { title: original.title, command };
  }
}

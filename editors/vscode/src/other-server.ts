import * as vscode from "vscode";

const otherServer = "redhat.vscode-yaml";
const explained = "explainedOtherServer";

/** Says once, now or when it is installed, that another YAML server doubles the findings. */
export function explainOtherServer(memory: vscode.Memento): vscode.Disposable {
  const check = async () => {
    if (memory.get(explained) || !vscode.extensions.getExtension(otherServer)) return;
    await memory.update(explained, true);
    const choice = await vscode.window.showInformationMessage(
      "Red Hat's YAML extension is active too, so findings and completions may appear twice. " +
        "Disable it, here or everywhere: kyaml reads your yaml.schemas setting and modelines.",
      "Show That Extension",
    );
    if (choice) await vscode.commands.executeCommand("extension.open", otherServer);
  };
  void check();
  return vscode.extensions.onDidChange(check);
}

import * as vscode from "vscode";

/** What the user has set for all languages, in the narrowest place that sets it. */
function generalChoice(configuration: vscode.WorkspaceConfiguration, key: string): unknown {
  const values = configuration.inspect(key);
  return values?.workspaceFolderValue ?? values?.workspaceValue ?? values?.globalValue;
}

/** What the user has set for the configuration's language. */
function languageChoice(configuration: vscode.WorkspaceConfiguration, key: string): unknown {
  const values = configuration.inspect(key);
  return values?.workspaceFolderLanguageValue ?? values?.workspaceLanguageValue ?? values?.globalLanguageValue;
}

/** What the user has set, which VS Code would rank below our defaults for a language. */
export function ownChoice(configuration: vscode.WorkspaceConfiguration, key: string): unknown {
  return languageChoice(configuration, key) ?? generalChoice(configuration, key);
}

/**
 * A section for the server, without defaults. Ours would hide the user's `yaml`
 * settings and .editorconfig, and another extension's would turn on the network.
 */
export function serverSettings(section: string, scope?: vscode.Uri): Record<string, unknown> {
  const root = vscode.workspace.getConfiguration(undefined, scope);
  const chosen = Object.entries(root.get<object>(section, {})).filter(
    ([key, value]) => value !== "" && generalChoice(root, `${section}.${key}`) !== undefined,
  );
  if (section !== "kyaml") return Object.fromEntries(chosen);
  const forServer = chosen.filter(([key]) => !["path", "deploy", "trace"].includes(key));
  // VS Code formats on save itself, under the user's editor settings.
  return { ...Object.fromEntries(forServer), formatOnSave: false };
}

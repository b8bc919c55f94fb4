// Edits a kustomization and a chart without saving, and watches the marks, the preview and the status item.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { loadavg } from "node:os";
import path from "node:path";
import { eventually, screenshot, shows, step, withPage } from "../../testdata/browser.mjs";
import { inEditor, open, run } from "./client.mjs";
import { start } from "./window.mjs";

const project = path.join(process.env.SCRATCH, "builds");
cpSync(new URL("../../testdata/builds", import.meta.url), project, { recursive: true });
const [base, patch, template, helpers, values] = [
  "base/deployment.yaml",
  "overlays/prod/replicas.yaml",
  "chart/templates/settings.yaml",
  "chart/templates/_helpers.tpl",
  "chart/values-prod.yaml",
].map((name) => path.join(project, name));

const replace = (...args) =>
  inEditor((vscode, old, text) => {
    const editor = vscode.window.activeTextEditor;
    const at = editor.document.getText().indexOf(old);
    if (at < 0) throw new Error(`no ${old} in ${editor.document.fileName}`);
    return editor.edit((edit) => edit.replace(new vscode.Range(editor.document.positionAt(at), editor.document.positionAt(at + old.length)), text));
  }, ...args);

const errorsIn = (file) =>
  inEditor((vscode, file) => vscode.languages.getDiagnostics(vscode.Uri.file(file)).filter(({ severity }) => severity === 0).map(({ message }) => message), file);

const preview = () => inEditor((vscode) => vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === "kyaml-preview").document.getText());
const previews = (pattern) => eventually(async () => assert.match(await preview(), pattern));

/** Makes a mistake in the active editor, waits for its one mark, and takes it back. */
async function marks(old, text, marked, pattern) {
  assert.deepEqual(await errorsIn(marked), []);
  const before = Date.now();
  await replace(old, text);
  await eventually(async () => assert.notDeepEqual(await errorsIn(marked), []));
  console.log(`       marked after ${Date.now() - before} ms, at load ${loadavg()[0].toFixed(1)}`);
  const errors = await errorsIn(marked);
  assert.equal(errors.length, 1, errors.join("\n"));
  assert.match(errors[0], pattern);
  await replace(text, old);
  await eventually(async () => assert.deepEqual(await errorsIn(marked), []));
}

await withPage({ viewport: { width: 1200, height: 640 } }, async (page) => {
  const statusItem = page.locator('[id="kyaml.kyaml.kyaml.status"]');
  const press = (name) => page.getByRole("button", { name }).click();
  const pick = (label) => page.locator(".quick-input-list .monaco-list-row", { hasText: label }).click();

  await start(page, project);

  await step("the preview shows the chosen build", async () => {
    await open(base);
    await shows(statusItem, /kyaml: Kubernetes · resource/);
    await press("Open Build Preview");
    await previews(/^# Build: overlays\/dev \(one of 2\)\n[^]*namespace: dev/);
    await run("workbench.action.focusSecondEditorGroup");
    await press("Choose Build to Preview");
    await pick("overlays/prod");
    await previews(/^# Build: overlays\/prod[^]*replicas: 3/);
    await open(base);
  });

  await step("a rename in the base marks the patch that is not open", () => marks("name: web", "name: store", patch, /web/));

  await step("the status gives the patch's role and its reason", async () => {
    await open(patch);
    await shows(statusItem, /kyaml: Kubernetes · patch/);
    await eventually(async () => {
      await page.mouse.move(0, 0);
      await statusItem.hover();
      await page.locator(".workbench-hover", { hasText: /Role: patch, because .*Reader: Kubernetes, because .*Schema: .*Build: overlays\/prod, because /s }).waitFor({ timeout: 10_000 });
    });
    await screenshot(page, "vscode-status");
    await page.mouse.move(0, 0);
  });

  await step("the preview follows another file", async () => {
    await replace("3", "5");
    await previews(/replicas: 5/);
    await open(base);
  });

  await step("a rename in the base marks the open patch", () => marks("name: web", "name: store", patch, /web/));

  await step("a failed build keeps its last text, and says why", async () => {
    await replace("name: web", "name: store");
    await previews(/# Not up to date: the build fails\.\n# overlays\/prod\/replicas\.yaml:4: [^]*replicas: 5/);
    await screenshot(page, "vscode-build-failed");
    await run("workbench.action.closeEditorsInOtherGroups");
  });

  await step("a template's preview follows the choice of values, and their text", async () => {
    await open(template);
    await run("kyaml.editor.previewBuild");
    await previews(/greeting: hello/);
    assert.doesNotMatch(await preview(), /ServiceAccount/);
    await Promise.all([run("kyaml.editor.chooseValues"), pick("values-prod.yaml")]);
    await previews(/# Values: values-prod\.yaml\n[^]*greeting: welcome/);
    await screenshot(page, "vscode-chart");
    await open(values);
    await replace("welcome", "cheers");
    await previews(/greeting: cheers/);
    await open(helpers);
    await replace("-settings", "-options");
    await previews(/name: shop-options/);
  });

  await step("a helper that does not parse is marked", () => marks(".Chart.Name", ".Chart.Name | lowr", helpers, /lowr/));
  await step("a helper that fails is marked", () => marks(".Chart.Name", ".Values.image.name", helpers, /image/));
});

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { eventually, screenshot, shows, step, stored, withPage } from "../../testdata/browser.mjs";
import { completions, enter, findings, inEditor, open, run, set, text } from "./client.mjs";
import { quickFix, start } from "./window.mjs";

const { SCRATCH } = process.env;
const project = path.join(SCRATCH, "project");
const norway = "country: N‸O\n";
const untidy = "a:    1\n";

function create(name, content = "") {
  const file = path.join(project, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

const finds = (pattern) => eventually(async () => assert.match((await findings()).join("\n"), pattern));
const reads = (pattern) => eventually(async () => assert.match(await text(), pattern));
const offers = (label) => eventually(async () => assert.ok((await completions()).includes(label), `no ${label} in ${await completions()}`));

const wrapper = path.join(SCRATCH, "wrapper.mjs");
const wrappedStarts = () => statSync(path.join(SCRATCH, "starts"), { throwIfNoEntry: false })?.size ?? 0;

let schemaRequests = 0;
const schemas = createServer((_, response) => {
  schemaRequests++;
  response.end('{"properties": {"size": {"type": "integer"}}}');
});
await once(schemas.listen(0, "127.0.0.1").unref(), "listening");

await withPage({ viewport: { width: 1440, height: 800 } }, async (page) => {
  const statusItem = page.locator('[id="kyaml.kyaml.kyaml.status"]');
  const form = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  const dialog = page.locator(".monaco-dialog-box");
  // A toast may fade before a busy machine looks, while the list keeps every message.
  const notifies = async (pattern) => {
    await run("notifications.showList");
    await shows(page.locator(".notifications-center"), pattern);
    await run("notifications.clearAll");
    await run("notifications.hideList");
  };
  const saved = async (file, content) => {
    await enter(content);
    await run("workbench.action.files.save");
    return readFileSync(file, "utf8");
  };

  await start(page, project);

  await step("an untrusted workspace runs the bundled server and fetches no schema", async () => {
    assert.equal(await inEditor((vscode) => vscode.workspace.isTrusted), false);
    await set("kyaml.path", wrapper);
    await open(create("sized.yaml", `# yaml-language-server: $schema=http://127.0.0.1:${schemas.address().port}/s.json\nsize: big\ncountry: NO\n`));
    await finds(/ambiguous-scalar: Kubernetes reads `NO` as false/);
    await shows(statusItem, /kyaml: unknown · config/);
    await open(path.join(project, "greeter.yaml"));
    await run("kyaml.editor.form");
    await shows(form.locator("main"), /Trust this workspace/);
    await run("workbench.action.closeActiveEditor");
    assert.deepEqual([wrappedStarts(), schemaRequests], [0, 0]);
  });

  await step("trust brings kyaml.path and the schema", async () => {
    await run("workbench.trust.manage");
    await page.locator(".workspace-trust-editor").getByRole("button", { name: /^Trust/ }).first().click();
    await eventually(() => assert.equal(wrappedStarts(), 1));
    await run("workbench.action.closeAllEditors");
    await open(path.join(project, "sized.yaml"));
    await finds(/wrong-type/);
  });

  await step("it explains the other YAML server", async () => {
    await notifies(/Red Hat's YAML extension is active too/);
  });

  await step("a crashed server restarts, and a missing one is explained", async () => {
    writeFileSync(path.join(SCRATCH, "crash"), "");
    await notifies(/stopped unexpectedly/);
    await eventually(() => assert.equal(wrappedStarts(), 2));
    await enter("version: 1.20\n");
    await finds(/`1.20`/);
    await run("kyaml.editor.restart");
    assert.equal(wrappedStarts(), 3);
    await set("kyaml.path", path.join(SCRATCH, "absent"));
    await notifies(/Cannot start .*absent: there is no such program/);
    await set("kyaml.path", null);
    await enter(norway);
    await finds(/`NO`/);
  });

  await step("it attaches to every kind of YAML", async () => {
    create("chart/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n");
    for (const name of ["a.kyaml", "compose.yaml", ".github/workflows/ci.yaml", "chart/templates/a.yaml"]) {
      await open(create(name, "twice: 1\ntwice: 2\n"));
      await finds(/duplicate-key/);
    }
    for (const name of ["_helpers.tpl", "db/_names.tpl", "NOTES.txt"]) {
      await open(create(`chart/templates/${name}`, "{{ if .Values.a }}\n"));
      await finds(/unbalanced-action/);
    }
    await open({ language: "yaml", content: "twice: 1\ntwice: 2\n" });
    await finds(/duplicate-key/);
    await run("workbench.action.revertAndCloseActiveEditor");
  });

  const scratch = create("scratch.yaml");
  await step("both quick fixes work", async () => {
    await open(scratch);
    for (const [title, result] of [[/^Quote/, /^country: "NO"\n$/], [/^Convert.*KYAML.*ambiguous/, /^---\n\{\n {2}country: "NO",\n\}\n$/]]) {
      await enter("");
      await finds(/^$/);
      await enter(norway);
      await finds(/`NO`/);
      await page.locator(".squiggly-warning").first().waitFor({ state: "attached" });
      await quickFix(page, title);
      await reads(result);
    }
  });

  await step("a converting action tells of changed meanings", async () => {
    await run("notifications.clearAll");
    await enter("na‸me: a\nversion: 1.20\n");
    await finds(/`1.20`/);
    await quickFix(page, /^Convert the document to KYAML/, "editor.action.refactor");
    await reads(/version: "1.20",/);
    await notifies(/Now read otherwise:\s*scratch.yaml:2: `1.20` is now/);
  });

  await step("the user's general settings outrank the typing aids", async () => {
    await set("editor.acceptSuggestionOnEnter", "off");
    await set("editor.formatOnType", false);
    await enter("- name: web‸");
    const aids = (vscode) => vscode.commands.executeCommand("vscode.executeFormatOnTypeProvider", vscode.window.activeTextEditor.document.uri, new vscode.Position(1, 0), "\n", {});
    await page.keyboard.press("Enter");
    await reads(/\n$/);
    assert.equal(await inEditor(aids), undefined);
    await set("editor.formatOnType", null);
    assert.equal((await inEditor(aids)).length, 1);
    await enter("apiVersion: ‸");
    await page.keyboard.type("app");
    await shows(page.locator(".suggest-widget.visible"), /apps/);
    await page.keyboard.press("Enter");
    await reads(/^apiVersion: app\n$/);
    await set("editor.acceptSuggestionOnEnter", null);
  });

  await step("it completes fields and parameters", async () => {
    await enter("apiVersion: apps/v1\nkind: Deployment\nspec:\n  repl‸\n");
    await offers("replicas");
    await enter("kind: Namespace\napiVersion: v1\nmetadata:\n  name: ‸\nparameters:\n  - name: TEAM\n");
    await page.keyboard.type("${");
    await shows(page.locator(".suggest-widget.visible .monaco-list-row.focused"), /TEAM/);
    await page.keyboard.press("Enter");
    await reads(/ {2}name: \$\{TEAM\}\n/);
  });

  await step("it formats on save, unless the user says otherwise", async () => {
    assert.equal(await saved(scratch, untidy), "a: 1\n");
    for (const [key, value, language] of [["editor.formatOnSave", false, "yaml"], ["editor.formatOnSave", false], ["editor.defaultFormatter", "vscode.json-language-features"]]) {
      await set(key, value, language);
      assert.equal(await saved(scratch, untidy), untidy, `despite ${key}`);
      await run("editor.action.formatDocument");
      await reads(/^a: 1\n$/);
      await set(key, null, language);
    }
    await notifies(/Which should format YAML/);
  });

  await step("settings apply live", async () => {
    await enter(norway + "size: big\n");
    await finds(/`NO`/);
    await set("kyaml.rules", { "ambiguous-scalar": "off" });
    await finds(/^$/);
    await set("yaml.schemas", { [create("size.json", '{"properties": {"size": {"type": "integer"}}}')]: "scratch.yaml" });
    await finds(/^wrong-type[^\n]*$/);
    await set("yaml.schemas", null);
    await set("kyaml.rules", null);
  });

  await step("the commands work", async () => {
    await enter("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n  ver‸sion: 1.20\n");
    await run("kyaml.editor.copyKeyPath");
    assert.match(await inEditor((vscode) => vscode.env.clipboard.readText()), /data\.version$/);
    await run("kyaml.editor.fixAll");
    await reads(/version: "1.20"/);
    await run("kyaml.editor.convertToKyaml");
    await reads(/^---\n\{\n {2}apiVersion: "v1",/);
    await run("kyaml.editor.convertToBlock");
    await reads(/\nkind: ConfigMap\n/);
    await run("kyaml.editor.makeTemplate");
    await reads(/\$\{[^]*parameters:/);
    await run("workbench.action.files.saveAll");
    await run("workbench.action.closeAllEditors");
  });

  await step("a folder is converted, in part or whole", async () => {
    const [one, two, three] = [["one", "NO"], ["sub/two", "1.20"], ["three", "x"]].map(([name, value]) => create(`folder/${name}.yaml`, `version: ${value}\n`));
    const holds = (file, pattern) => eventually(() => assert.match(readFileSync(file, "utf8"), pattern));
    const convertFolder = async (question, answer) => {
      await run("notifications.clearAll");
      await inEditor((vscode, folder) => void vscode.commands.executeCommand("kyaml.editor.convertFolder", vscode.Uri.file(folder)), path.dirname(one));
      await shows(dialog, question);
      await screenshot(page, `vscode-folder-${answer}`);
      await dialog.getByRole("button", { name: answer }).click();
    };
    await convertFolder(/3 files[^]*one.yaml:1: `NO` is now[^]*sub.two.yaml:1: `1.20` is now/, "Choose Files");
    const list = page.locator(".quick-input-widget");
    await shows(list, /3 Selected[^]*line 1: `NO` is now/);
    await screenshot(page, "vscode-folder-list");
    for (const name of ["two.yaml", "three.yaml"]) await list.locator(".monaco-list-row", { hasText: name }).locator(".monaco-checkbox, input").first().click();
    await shows(list, /1 Selected/);
    await list.getByRole("button", { name: "OK" }).click();
    await holds(one, /^---\n\{\n {2}version: "NO",/);
    await notifies(/^(?![^]*1\.20)(?=[^]*saved 1 file)[^]*Now read otherwise:\s*one.yaml/);
    await holds(two, /^version: 1.20\n$/);

    await open(three);
    await enter("version: unsaved\n");
    await convertFolder(/2 files/, "Convert All");
    await holds(two, /version: "1.20",/);
    await run("notifications.showList");
    await shows(page.locator(".notifications-center"), /unsaved edits in three.yaml/);
    await holds(three, /^version: x\n$/);
    await page.locator(".notifications-center").getByRole("button", { name: "Save", exact: true }).click();
    await holds(three, /version: "unsaved",/);
    // Closing an editor whose save is still under way would ask about it.
    await eventually(async () => assert.ok(await inEditor((vscode) => vscode.workspace.textDocuments.every(({ isDirty }) => !isDirty))));
    await run("notifications.hideList");
    await run("workbench.action.closeAllEditors");
  });

  const template = readFileSync(path.join(project, "greeter.yaml"), "utf8");
  await step("the preview follows the template", async () => {
    const preview = () => inEditor((vscode) => vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === "kyaml-preview").getText());
    await open(path.join(project, "greeter.yaml"));
    await page.getByRole("button", { name: "Open Rendered Preview" }).click();
    await eventually(async () => assert.match(await preview(), /^# Greeting needs a value\n[^]*name: "greeter"/));
    await enter(template.replace("value: greeter", "value: porter"));
    await eventually(async () => assert.match(await preview(), /name: "porter"/));
    await screenshot(page, "vscode-preview");
    await run("workbench.action.closeEditorsInOtherGroups");
  });

  await step("the form deploys the unsaved template, after asking", async () => {
    const deployButton = form.getByRole("main").getByRole("button", { name: "Deploy" });
    const question = form.getByRole("dialog");
    await enter(template.replace("NO", "N‸O"));
    await run("kyaml.editor.form");
    await form.getByLabel("Greeting").fill("<b>Hei</b> på deg");
    await shows(form.locator(".manifest"), /greeting: "<b>Hei<\/b> på deg"/);
    await deployButton.click();
    await shows(form.getByRole("status"), /nothing was deployed[^]*`NO`/);

    await form.getByLabel("Greeting").fill("Hei på deg!");
    await open(path.join(project, "greeter.yaml"));
    await enter(template.replace("NO", '"NO"'));
    await shows(form.locator(".manifest"), /country: "NO"/);
    await deployButton.click();
    await shows(question, /context "private" \(https:\/\/127\.0\.0\.1/);
    await screenshot(page, "vscode-question");
    await question.getByRole("button", { name: "Cancel" }).click();
    await shows(form.getByRole("status"), /Nothing was deployed/);
    assert.equal(stored("configmap/greeter"), null);

    await deployButton.click();
    await question.getByRole("button", { name: "Deploy" }).click();
    await shows(form.getByRole("status"), /Applied 1 object[^]*created\s*ConfigMap\/greeter/);
    assert.deepEqual(stored("configmap/greeter").data, { country: "NO", greeting: "Hei på deg!", copies: "2" });
    await screenshot(page, "vscode-deployed");
  });

  await step("the form's policy blocks inline scripts", async () => {
    const ran = await form.locator("body").evaluate((body) => {
      body.append(Object.assign(document.createElement("script"), { textContent: "document.body.dataset.ran = 'yes'" }));
      return body.dataset.ran;
    });
    assert.equal(ran, undefined);
  });

  await step("a finding's hover says what Kubernetes reads", async () => {
    await inEditor((vscode) => vscode.commands.executeCommand("vscode.setEditorLayout", { orientation: 0, groups: [{ size: 0.66 }, { size: 0.34 }] }));
    await form.getByRole("heading", { level: 1 }).evaluate(() => document.scrollingElement.scrollTo(0, 0));
    await open(path.join(project, "greeter.yaml"));
    await enter(template.replace("NO", "N‸O"));
    await finds(/`NO`/);
    await eventually(async () => {
      await run("editor.action.showHover");
      await page.locator(".monaco-hover", { hasText: /Kubernetes reads `NO` as false[^]*Quick Fix/ }).waitFor({ timeout: 10_000 });
    });
    await screenshot(page, "vscode");
  });
});

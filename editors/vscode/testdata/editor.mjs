import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { eventually, screenshot, shows, step, stored, withPage } from "../../testdata/browser.mjs";
import { completions, enter, findings, inEditor, open, run, set, text } from "./client.mjs";

const { EDITOR_URL, SCRATCH } = process.env;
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
  const quickFix = (title) =>
    eventually(async () => {
      await page.keyboard.press("Escape");
      await run("editor.action.quickFix");
      const row = page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
      await row.waitFor({ timeout: 10_000 });
      for (let tries = 0; tries < 12 && !(await row.getAttribute("class")).includes("focused"); tries++) await page.keyboard.press("ArrowDown");
      await page.keyboard.press("Enter");
    });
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

  await step("VS Code starts", async () => {
    await page.goto(`${EDITOR_URL}/?folder=${project}`);
    // Before this mark, saving may skip the formatter and quick fixes may be missing.
    await eventually(async () => assert.ok(await page.evaluate(() => performance.getEntriesByName("code/didCreateWorkbenchContributions/4").length)));
    await eventually(() => run("workbench.action.closeSidebar"));
  });

  await step("an untrusted workspace runs the bundled server and fetches no schema", async () => {
    assert.equal(await inEditor((vscode) => vscode.workspace.isTrusted), false);
    await set("kyaml.path", wrapper);
    await open(create("sized.yaml", `# yaml-language-server: $schema=http://127.0.0.1:${schemas.address().port}/s.json\nsize: big\ncountry: NO\n`));
    await finds(/ambiguous-scalar: Kubernetes reads `NO` as false/);
    await shows(statusItem, /kyaml: kubernetes/i);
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
      await quickFix(title);
      await reads(result);
    }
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
    const [one, two] = ["one", "two"].map((name) => create(`folder/${name}.yaml`, `name: ${name}\n`));
    const convertFolder = async (answer) => {
      await inEditor((vscode, folder) => void vscode.commands.executeCommand("kyaml.editor.convertFolder", vscode.Uri.file(folder)), path.dirname(one));
      await dialog.getByRole("button", { name: answer }).click();
    };
    await convertFolder("Choose Files");
    const review = page.locator(".bulk-edit-panel");
    await review.locator(".monaco-list-row", { hasText: "one.yaml" }).getByRole("checkbox").first().check();
    await review.getByRole("button", { name: "Apply" }).click();
    await open(one);
    await reads(/^---\n\{\n {2}name: "one",/);
    await open(two);
    await reads(/^name: two\n$/);
    await convertFolder("Convert All");
    await reads(/^---\n\{\n {2}name: "two",/);
    await run("workbench.action.files.saveAll");
    await run("workbench.action.closeAllEditors");
    await run("workbench.action.closePanel");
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
    const deployButton = form.getByRole("button", { name: "Deploy" });
    await enter(template.replace("NO", "N‸O"));
    await run("kyaml.editor.form");
    await form.getByLabel("Greeting").fill("<b>Hei</b> på deg");
    await shows(form.locator(".manifest"), /greeting: "<b>Hei<\/b> på deg"/);
    await deployButton.click();
    await dialog.getByRole("button", { name: "Deploy" }).click();
    await shows(form.getByRole("status"), /nothing was deployed[^]*`NO`/);

    await form.getByLabel("Greeting").fill("Hei på deg!");
    await open(path.join(project, "greeter.yaml"));
    await enter(template.replace("NO", '"NO"'));
    await shows(form.locator(".manifest"), /country: "NO"/);
    await deployButton.click();
    await shows(dialog, /context "private" \(https:\/\/127\.0\.0\.1/);
    await screenshot(page, "vscode-question");
    await dialog.getByRole("button", { name: "Cancel" }).click();
    await shows(form.getByRole("status"), /Nothing was deployed/);
    assert.equal(stored("configmap/greeter"), null);

    await deployButton.click();
    await dialog.getByRole("button", { name: "Deploy" }).click();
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
    await form.getByRole("heading").evaluate(() => document.scrollingElement.scrollTo(0, 0));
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

// A deployment's cycle in the form of real VS Code. The form's own tests cover its details.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { partsOf } from "../../form/testdata/parts.mjs";
import { eventually, screenshot, shows, step, stored, withPage } from "../../testdata/browser.mjs";
import { enter, inEditor, open, run, set } from "./client.mjs";
import { start } from "./window.mjs";

const project = path.join(process.env.SCRATCH, "project");
const file = path.join(project, "blog.yaml");
const template = `apiVersion: v1
kind: Secret
metadata: {name: "\${NAME}"}
stringData: {password: "\${PASSWORD}"}
---
$if: \${GREETING}
apiVersion: v1
kind: ConfigMap
metadata: {name: "\${NAME}"}
data: {greeting: "\${GREETING}"}
parameters:
  - {name: NAME, required: true}
  - {name: GREETING}
  - {name: PASSWORD, generate: expression, from: "[a-z]{20}"}
`;
const password = () => Buffer.from(stored("secret/blog").data.password, "base64").toString();

await withPage({ viewport: { width: 1440, height: 900 } }, async (page) => {
  const { outcome, manifest, deployments, dialog, field, button, answer } = partsOf(page.frameLocator("iframe.webview.ready").frameLocator("#active-frame"));
  const holds = (name, value) => eventually(async () => assert.equal(await field(name).inputValue(), value));
  const openForm = async () => {
    await open(file);
    await eventually(() => run("kyaml.editor.form"));
  };

  writeFileSync(file, template);
  writeFileSync(path.join(project, "blog.env"), "NAME=blog\nGREETING=Hei\n");
  await start(page, project);
  await run("workbench.trust.manage");
  await page.locator(".workspace-trust-editor").getByRole("button", { name: /^Trust/ }).first().click();
  await eventually(async () => assert.ok(await inEditor((vscode) => vscode.workspace.isTrusted)));
  await run("workbench.action.closeAllEditors");

  await step("a file of values is loaded and deployed", async () => {
    await set("files.simpleDialog.enable", true);
    await openForm();
    await button("Load values").click();
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "blog.env" }).click();
    await shows(manifest, /greeting: "Hei"/);
    await button("Deploy").click();
    await answer("Deploy");
    await shows(outcome, /Applied 2 objects/);
    await holds("PASSWORD", password());
  });

  const first = password();
  await step("a new form opens the deployment, and takes a field over", async () => {
    await run("workbench.action.closeAllEditors");
    await openForm();
    await holds("NAME", "");
    await button("Open blog").click();
    await holds("GREETING", "Hei");
    execFileSync("kubectl", ["patch", "configmap/blog", "--patch", '{"data": {"greeting": "Moi"}}']);
    await button("Deploy").click();
    await shows(dialog, /Update “blog”[^]*conflict with "kubectl-patch"[^]*"Moi""Hei"/);
    await screenshot(page, "vscode-conflict");
    await dialog.getByLabel("Take over the fields").check();
    await shows(dialog, /would be updated/);
    await answer("Deploy");
    await shows(outcome, /Applied 2 objects/);
    assert.deepEqual([stored("configmap/blog").data.greeting, password()], ["Hei", first]);
  });

  await step("an edit after the question refuses the deployment, and the next one prunes", async () => {
    await field("GREETING").fill("");
    await button("Deploy").click();
    await shows(dialog, /would be prunedConfigMap\/blog/);
    await open(file);
    await enter(`# The blog.\n${template}`);
    await shows(manifest, /# The blog/);
    await answer("Deploy");
    await shows(outcome, /template has changed since its preview/);
    await button("Deploy").click();
    await answer("Deploy");
    await shows(outcome, /Pruned: ConfigMap\/blog/);
    assert.deepEqual([stored("configmap/blog"), password()], [null, first]);
  });

  await step("it is deleted", async () => {
    await button("Delete blog").click();
    await answer("Delete");
    await shows(outcome, /Deleted 1 object/);
    await deployments.waitFor({ state: "hidden" });
    assert.equal(stored("secret/blog"), null);
  });
});

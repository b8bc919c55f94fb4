// A deployment's later days: opening, changing, awaiting and deleting it in the form.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { eventually, screenshot, shows, step, stored, withPage } from "../../testdata/browser.mjs";
import { partsOf } from "./parts.mjs";

const { PAGE_FOR_TEAM, TEMPLATES } = process.env;
const kubectl = (...args) => execFileSync("kubectl", ["--namespace=team", ...args]);
const inTeam = (object) => stored(object, "--namespace=team");
const keyOf = (name) => Buffer.from(inTeam(`secret/${name}`).data.SECRET_KEY, "base64").toString();
const write = (name, text) => writeFileSync(path.join(TEMPLATES, name), text);

const notes = `apiVersion: v1
kind: ConfigMap
metadata: {name: notes}
data: {title: "\${TITLE}"}
parameters: [{name: TITLE, value: Notes}, {name: PIN, type: password}]
`;

await withPage({ viewport: { width: 1280, height: 800 } }, async (page) => {
  const complaints = [];
  page.on("pageerror", (failure) => complaints.push(failure.message));
  const { manifest, outcome, deployments, dialog, field, button, answer } = partsOf(page);
  const holds = (name, value) => eventually(async () => assert.equal(await field(name).inputValue(), value));
  const choose = async (name) => {
    await page.getByRole("link", { name }).click();
    await shows(page.getByRole("heading", { level: 1 }), name);
  };
  const deploy = async () => {
    await button("Deploy").click();
    await answer("Deploy");
    await shows(outcome, /Applied \d objects?\./);
  };
  const load = async (buffer) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button("Load values").click()]);
    await chooser.setFiles({ name: "saved.yaml", mimeType: "text/yaml", buffer });
  };
  const inBothThemes = async (name) => {
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      await screenshot(page, `${name}-${colorScheme}`);
    }
  };

  await step("each deployment gets its own password, in the server's namespace", async () => {
    kubectl("create", "namespace", "team");
    await page.goto(PAGE_FOR_TEAM);
    await choose(/Web application/);
    await holds("Namespace", "team");
    await field("Copies").fill("3");
    for (const name of ["a", "b"]) {
      await field("Name").fill(name);
      await deploy();
      await holds("Secret key", keyOf(name));
    }
    assert.notEqual(keyOf("a"), keyOf("b"));
    await shows(deployments, /a deployed[^]*b deployed/);
  });

  const key = keyOf("a");
  await step("a week later, one is opened with its values and changed", async () => {
    await page.evaluate(() => globalThis.sessionStorage.removeItem("draft:webapp"));
    await page.reload();
    await holds("Copies", "2");
    await button("Open a").click();
    await holds("Copies", "3");
    await holds("Secret key", key);
    await field("Container image").fill("nginx:1.30");
    await button("Dry run").click();
    await shows(outcome, /^Dry run: 4 objects passed/);
    await field("Reachable from outside").uncheck();
    await shows(outcome, /^This dry run is old/);
    await screenshot(page, "cycle-old");
    await button("Deploy").click();
    await shows(dialog, /Update “a”[^]*would be updatedDeployment\/a[^]*\.image"nginx:1.29""nginx:1.30"[^]*would be prunedIngress\/a/);
    await answer("Deploy");
    await shows(outcome, /Pruned: Ingress\/a/);
    assert.deepEqual([keyOf("a"), inTeam("deployment/a").spec.replicas, inTeam("ingress/a")], [key, 3, null]);
  });

  await step("the question tells of a replaced password and a conflict, and offers to take the field over", async () => {
    kubectl("patch", "deployment/a", "--patch", '{"spec": {"replicas": 9}}');
    await button("Renew Secret key").click();
    await button("Deploy").click();
    await shows(dialog, /password "Secret key" is replaced[^]*conflict with "kubectl-patch"[^]*spec\.replicas93/);
    assert.doesNotMatch(await dialog.textContent(), new RegExp(`--force|${key}`));
    await inBothThemes("cycle-question");
    await dialog.getByLabel("Take over the fields").check();
    await shows(dialog, /would be updatedDeployment/);
    await dialog.getByLabel("Wait until it runs").check();
    await answer("Deploy");
  });

  await step("results appear while the rollout is awaited", async () => {
    await shows(outcome, /^Working…updatedSecret\/a[^]*waitingDeployment\/a/);
    await screenshot(page, "cycle-waiting");
    const { metadata, spec } = inTeam("deployment/a");
    const status = { observedGeneration: metadata.generation, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3 };
    kubectl("patch", "deployment/a", "--subresource=status", "--type=merge", "--patch", JSON.stringify({ status }));
    await shows(outcome, /Ready: Deployment\/a/);
    assert.equal(spec.replicas, 3);
    assert.notEqual(keyOf("a"), key);
    await holds("Secret key", keyOf("a"));
    await page.evaluate(() => document.scrollingElement.scrollTo(0, 0));
    await inBothThemes("cycle");
  });

  await step("a deployment is deleted after showing what goes", async () => {
    await button("Delete b").click();
    await shows(dialog, /Delete “b”[^]*would be deletedIngress\/b/);
    await screenshot(page, "cycle-delete");
    await answer("Delete");
    await shows(outcome, /Deleted 4 objects/);
    await shows(deployments.locator("strong"), /^a$/);
    assert.deepEqual([inTeam("deployment/b"), inTeam("secret/kyaml.b")], [null, null]);
  });

  await step("a file of values is loaded", async () => {
    write("notes.yaml", notes);
    await choose(/notes/);
    await load(Buffer.from("TITLE: [draft]\n"));
    await shows(outcome, /saved.yaml:1: TITLE .* quote it/);
    await load(Buffer.from("\ufeffTITLE: Skål\r\nTILTE: x\r\n", "utf16le"));
    await shows(outcome, /no parameter TILTE/);
    await shows(manifest, /title: "Skål"/);
  });

  await step("a reload keeps what was typed, and asks before it loses a password", async () => {
    await field("PIN").click();
    await page.keyboard.type("open-sesame");
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify([globalThis.sessionStorage, globalThis.localStorage])), new RegExp(`sesame|${keyOf("a")}`));
    const asked = [];
    page.once("dialog", (question) => asked.push(question.type()) && question.accept());
    await page.reload();
    await holds("TITLE", "Skål");
    await holds("PIN", "");
    assert.deepEqual(asked, ["beforeunload"]);
  });

  await step("someone else's object is named, and a template that changed since is refused", async () => {
    kubectl("create", "configmap", "notes", "--from-literal=owner=them");
    await button("Deploy").click();
    await shows(dialog, /ConfigMap\/notes was made by kubectl-create[^]*data\.title"Skål"/);
    write("notes.yaml", `colour: red\n${notes}`);
    await answer("Deploy");
    await shows(outcome, /template has changed since its preview/);
    assert.deepEqual(inTeam("configmap/notes").data, { owner: "them" });
  });

  await step("unknown fields are dropped on request", async () => {
    await field("Drop the unknown fields when deploying").check();
    await deploy();
    await shows(outcome, /Dropped the unknown field ConfigMap\/notes colour/);
  });

  await step("a long form has the required fields first, groups and a search", async () => {
    const required = [2, 21, 25, 98, 99];
    const parameters = Array.from({ length: 99 }, (_, i) => ({
      name: `VALUE${i + 1}`,
      description: `The knob with the number ${i + 1}.`,
      group: ["Database", "Network", "Mail"][i % 3],
      required: required.includes(i + 1),
    }));
    const data = Object.fromEntries(parameters.map(({ name }) => [name, `\${${name}}`]));
    write("long.json", JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "long" }, data, parameters }));
    await choose(/long/);
    const visible = page.locator(".field:visible label");
    await shows(visible, new RegExp(`^${required.map((n) => `VALUE${n}`).join("\n")}$`));
    await shows(page.locator("summary"), /^Required5\nDatabase\d+\nMail\d+\nNetwork\d+$/);
    await inBothThemes("cycle-long");
    await page.getByRole("searchbox", { name: "Find a value" }).fill("knob 77");
    await shows(visible, /^VALUE77$/);
    await button("Deploy").click();
    await shows(outcome, /5 values need attention/);
    assert.equal(await page.evaluate(() => document.activeElement.name), "VALUE2");
  });

  assert.deepEqual(complaints, []);
});

import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { eventually, screenshot, shows, step, stored, withPage } from "../../testdata/browser.mjs";
import { partsOf } from "./parts.mjs";

const { PAGE, PAGE_WITHOUT_APPLY, TEMPLATES } = process.env;
const greeting = 'مرحبا 你好 🎉 "<img src=x onerror=alert(1)>"\n---\nkind: ${TEAM}';

await withPage({ viewport: { width: 1280, height: 800 } }, async (page) => {
  const complaints = [];
  page.on("pageerror", (failure) => complaints.push(failure.message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && complaints.push(line.text()));
  page.on("request", (request) => new URL(request.url()).hostname === "127.0.0.1" || complaints.push(request.url()));

  const { manifest, outcome, field, errorOf, button, answer, download } = partsOf(page);

  await step("the folder's template opens, and the token leaves the address", async () => {
    await page.goto(PAGE);
    await shows(manifest, /replicas: 2,/);
    await shows(manifest.locator("mark"), /\$\{TEAM\}/);
    await shows(page.locator("header"), /The storefront/);
    assert.doesNotMatch(page.url(), /token/);
    assert.equal(await errorOf("Team").textContent(), "");
  });

  await step("errors show at their fields", async () => {
    await button("Deploy").click();
    await shows(errorOf("Team"), /Team needs a value/);
    await shows(outcome, /One value needs attention/);
    assert.equal(await page.evaluate(() => document.activeElement.name), "TEAM");
    await field("Copies").fill("many");
    await shows(errorOf("Copies"), /whole number/);
    await shows(outcome, /^$/);
    await screenshot(page, "form-errors");
  });

  await step("the keyboard alone fills in every type", async () => {
    await field("Team").focus();
    await page.keyboard.type("nordics");
    for (const key of ["Tab", "N", "Tab", "2", "ArrowUp", "Tab", "Space", "Tab", "Tab", "Tab", "Tab", "Control+a"]) await page.keyboard.press(key);
    await page.keyboard.insertText(greeting);
    await shows(manifest, /name: "nordics"[^]*country: "NO"[^]*<img src=x[^]*replicas: 3,\s+paused: true/);
    assert.equal(await page.locator("main img").count(), 0);
    assert.equal(await page.locator('[aria-invalid="true"]').count(), 0);
  });

  await step("a dry run and a refusal change nothing", async () => {
    await button("Dry run").click();
    await shows(outcome, /4 objects passed[^]*would be created/);
    await button("Deploy").click();
    await shows(page.getByRole("dialog"), /Deploy “nordics”[^]*context "private"[^]*would be created/);
    await answer("Cancel");
    await shows(outcome, /Nothing was deployed/);
    assert.equal(stored("namespace/nordics"), null);
  });

  await button("Copy").click();
  await shows(outcome, /Copied/);
  const password = await field("Database password").inputValue();
  await step("deploying stores what was entered", async () => {
    await button("Deploy").click();
    await answer("Deploy");
    await shows(outcome, /Applied 4 objects/);
    assert.deepEqual(await outcome.locator(".status").allTextContents(), Array(4).fill("created"));
    assert.deepEqual(stored("configmap/shop", "-n=nordics").data, { country: "NO", greeting });
    const { replicas, paused } = stored("deployment/shop", "-n=nordics").spec;
    assert.deepEqual([replicas, paused], [3, true]);
    assert.match(password, /^[a-z0-9]{24}$/);
    assert.equal(Buffer.from(stored("secret/shop", "-n=nordics").data.password, "base64").toString(), password);
    assert.ok(!(await manifest.textContent()).includes(password));
  });

  await step("deploying again changes only what was changed", async () => {
    await field("Greeting").fill("Velkommen til butikken vår!");
    await button("Deploy").click();
    await answer("Deploy");
    await shows(outcome, /Applied/);
    await shows(outcome.locator(".status"), /^unchanged\nupdated\nunchanged\nunchanged$/);
    await page.evaluate(() => document.scrollingElement.scrollTo(0, 0));
    await screenshot(page, "form");
    await page.emulateMedia({ colorScheme: "dark" });
    await screenshot(page, "form-dark");
  });

  await step("copies and downloads hold the real values", async () => {
    await button("Copy").click();
    await shows(outcome, /Copied/);
    assert.ok((await page.evaluate(() => navigator.clipboard.readText())).includes(`password: "${password}"`));
    await page.getByText("JSON", { exact: true }).click();
    const [name, text] = await download("Download");
    assert.equal(name, "shop-manifest.json");
    assert.equal(JSON.parse(text).items[2].stringData.password, password);
    assert.equal(JSON.parse((await download("Save values"))[1]).PASSWORD, password);
  });

  await step("a changed template is reread, and the values stay", async () => {
    appendFileSync(path.join(TEMPLATES, "shop.yaml"), "  - name: NOTE\n    displayName: <b>Note</b>\n");
    await field("<b>Note</b>").waitFor();
    assert.equal(await field("Team").inputValue(), "nordics");
    writeFileSync(path.join(TEMPLATES, "odd name #1.yaml"), "apiVersion: v1\nkind: Namespace\nmetadata: {name: '${N}'}\nparameters: [{name: 'N', value: Not_Valid}]\n");
    await page.getByRole("link", { name: "odd name #1" }).click();
    await shows(manifest, /Not_Valid/);
  });

  await step("pasted lines stay lines, and a schema's refusal shows at its field", async () => {
    writeFileSync(
      path.join(TEMPLATES, "agent.yaml"),
      `{apiVersion: v1, kind: Service, metadata: {name: a, annotations: {key: "\${KEY}"}}, spec: {type: "\${REACH}", ports: [{port: "\${PORT}"}]},
        parameters: [{name: KEY, type: password}, {name: REACH, displayName: النطاق, value: ClusterIP}, {name: PORT, type: integer}]}`,
    );
    await page.getByRole("link", { name: "agent" }).click();
    await field("النطاق").fill("far");
    await shows(errorOf("النطاق"), /^النطاق must be "ClusterIP"/);
    assert.equal(await errorOf("النطاق").evaluate((error) => error.computedStyleMap().get("direction").toString()), "ltr");
    await field("النطاق").fill("NodePort");
    await field("PORT").fill("８０");
    await field("KEY").focus();
    await page.evaluate(() => navigator.clipboard.writeText("BEGIN\nkey\nEND\n"));
    await page.keyboard.press("Control+v");
    await shows(manifest, /key: "\*{8}"[^]*port: 80,/);
    assert.equal(await field("KEY").evaluate((area) => area.computedStyleMap().get("-webkit-text-security").toString()), "disc");
    assert.deepEqual(JSON.parse((await download("Save values"))[1]), { KEY: "BEGIN\nkey\nEND\n", REACH: "NodePort", PORT: "80" });
  });

  await step("every base template opens", async () => {
    for (const link of await page.locator("nav ul").last().getByRole("link").all()) {
      await link.click();
      await eventually(async () => assert.equal(await page.getByRole("heading", { level: 1 }).textContent(), await link.textContent()));
      await shows(manifest, /^(#.*\n)*---\n/);
    }
  });

  await step("a refused object shows the cluster's reason", async () => {
    await page.getByRole("searchbox").fill("web app");
    await page.keyboard.press("Enter");
    await field("Host name").waitFor();
    await page.getByRole("textbox", { name: "Namespace" }).fill("absent");
    await button("Dry run").click();
    await shows(outcome, /0 of 4 objects passed[^]*namespaces "absent" not found/);
    await page.setViewportSize({ width: 900, height: 800 });
    await screenshot(page, "form-narrow");
  });

  await step("without the token there is nothing, and without --allow-apply no deploying", async () => {
    await page.goto(new URL(PAGE_WITHOUT_APPLY).origin);
    await shows(page.getByRole("alert"), /token is missing/);
    await page.goto(PAGE_WITHOUT_APPLY);
    await shows(page.getByRole("main"), /--allow-apply/);
    assert.ok(await button("Deploy").isDisabled());
  });

  assert.deepEqual(complaints, []);
});

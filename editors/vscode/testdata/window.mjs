// What the tests do through VS Code's window.

import assert from "node:assert/strict";
import { eventually, step } from "../../testdata/browser.mjs";
import { run } from "./client.mjs";

async function load(page, folder) {
  await page.goto(`${process.env.EDITOR_URL}/?folder=${folder}`);
  // Before this mark, saving may skip the formatter and quick fixes may be missing.
  await eventually(async () => assert.ok(await page.evaluate(() => performance.getEntriesByName("code/didCreateWorkbenchContributions/4").length)));
  await eventually(() => run("workbench.action.closeSidebar"));
}

// On a busy machine VS Code may give up on its extension host, and only a reload tries again.
export const start = (page, folder) => step("VS Code starts", () => load(page, folder).catch(() => load(page, folder)));

export const quickFix = (page, title, command = "editor.action.quickFix") =>
  eventually(async () => {
    await page.keyboard.press("Escape");
    await run(command);
    const row = page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    await row.waitFor({ timeout: 10_000 });
    for (let tries = 0; tries < 12 && !(await row.getAttribute("class")).includes("focused"); tries++) await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
  });

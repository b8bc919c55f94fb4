// Types the scripts of editors/testdata/typing into empty files, and saves them.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { eventually, screenshot, shows, step, withPage } from "../../testdata/browser.mjs";
import { findings, inEditor, open } from "./client.mjs";
import { quickFix, start } from "./window.mjs";

const project = path.join(process.env.SCRATCH, "project");

const marked = () =>
  inEditor((vscode) => {
    const { document, selection } = vscode.window.activeTextEditor;
    const [text, at] = [document.getText(), document.offsetAt(selection.active)];
    return `${text.slice(0, at)}‸${text.slice(at)}`;
  });

await withPage({ viewport: { width: 800, height: 600 } }, async (page) => {
  const menu = page.locator(".suggest-widget.visible");
  const focused = menu.locator(".monaco-list-row.focused .label-name");
  const offers = (label) => shows(menu.locator(".label-name"), new RegExp(`^${label}$`, "m"));
  const keys = {
    Enter: () => page.keyboard.press("Enter"),
    Space: () => page.keyboard.press("Space"),
    BS: () => page.keyboard.press("Backspace"),
    Down: () => page.keyboard.press("ArrowDown"),
    End: () => page.keyboard.press("End"),
    Menu: offers,
    // The menu stays, and Enter has to pass it, unless its items would bring a comma.
    Full: async (_, style) => style === "kyaml" && !(await marked()).includes('‸",') && menu.waitFor({ state: "hidden" }),
    Pick: async (label) => {
      await offers(label);
      await eventually(async () => {
        if ((await focused.textContent()) === label) return;
        await page.keyboard.press("ArrowDown");
        assert.fail(`${label} never gets the focus`);
      });
      await page.keyboard.press("Enter");
    },
    After: (text) =>
      inEditor(async (vscode, text) => {
        const editor = vscode.window.activeTextEditor;
        const at = editor.document.positionAt(editor.document.getText().indexOf(text) + text.length);
        editor.selection = new vscode.Selection(at, at);
        editor.revealRange(editor.selection);
        await vscode.commands.executeCommand("noop");
      }, text),
    Fix: (title) => quickFix(page, new RegExp(`^${title}`)),
  };

  await start(page, project);
  for (const style of ["kyaml", "block"]) {
    const file = path.join(project, `${style}.yaml`);
    writeFileSync(file, "");
    await open(file);
    await shows(page.locator('[id="kyaml.kyaml.kyaml.status"]'), /kyaml: unknown/);
    await page.locator(".editor-instance .view-lines").click();
    // VS Code loads a language's bracket pairs in the background, which a busy machine delays.
    await eventually(async () => {
      await page.keyboard.type("[");
      const typed = await marked();
      await page.keyboard.press("Backspace");
      assert.equal(typed, "[‸]");
    });
    await eventually(async () => assert.equal(await marked(), "‸"));
    for (const line of readFileSync(new URL(`../../testdata/typing/${style}.keys`, import.meta.url), "utf8").trimEnd().split("\n")) {
      const [typed, shown] = line.split("→").map((part) => part.trim());
      await step(typed, async () => {
        for (const [character, name, argument] of typed.matchAll(/<(\w+) ?([^>]*)>|./g)) {
          await (name ? keys[name](argument, style) : page.keyboard.type(character));
        }
        const want = shown.replaceAll("⏎", "\n").replaceAll("·", " ");
        await eventually(async () => {
          const text = await marked();
          assert.ok((want.includes("‸") ? text : text.replace("‸", "")).includes(want), `no ${shown} in:\n${text}`);
        });
      });
    }
    await page.keyboard.press("Control+s");
    await eventually(async () => assert.equal(await inEditor((vscode) => vscode.window.activeTextEditor.document.isDirty), false));
    // The two files declare the same objects.
    await eventually(async () => assert.deepEqual((await findings()).filter((finding) => !finding.startsWith("duplicate-object")), []));
    await screenshot(page, `vscode-typed-${style}`);
  }
});

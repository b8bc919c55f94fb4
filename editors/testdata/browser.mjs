// What the browser tests share. Set KYAML_SCREENSHOTS to a folder to keep their pictures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { chromium } from "playwright-core";

const patience = 1000 * (process.env.KYAML_PATIENCE ?? 240);

export async function withPage(options, test) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    timeout: patience,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  page.setDefaultTimeout(patience);
  try {
    await test(page);
  } catch (failure) {
    await screenshot(page, "failure");
    throw failure;
  } finally {
    await browser.close();
  }
}

export async function screenshot(page, name) {
  const folder = process.env.KYAML_SCREENSHOTS;
  if (folder) await page.screenshot({ path: path.join(folder, `${name}.png`) });
}

/** Names a part of a test, so that the log shows how far it came. */
export function step(name, body) {
  console.log(`${process.uptime().toFixed().padStart(3)} s: ${name}`);
  return body();
}

/** Repeats assertions until they hold, and throws their last failure if they never do. */
export async function eventually(check) {
  for (const deadline = Date.now() + patience; ; await pause(100)) {
    try {
      return await check();
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
    }
  }
}

export function shows(locator, pattern) {
  return eventually(async () => assert.match((await locator.allTextContents()).join("\n"), pattern));
}

/** Reads an object from the test's own cluster, or gives null. */
export function stored(...args) {
  assert.ok(process.env.KUBECONFIG, "the test needs its own cluster");
  return JSON.parse(execFileSync("kubectl", ["get", "--ignore-not-found", "--output=json", ...args], { encoding: "utf8" }) || "null");
}

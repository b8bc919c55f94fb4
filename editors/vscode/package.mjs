// Builds the .vsix for one platform, with that platform's kyaml binary inside.

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { chmod, cp, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";

const usage = "usage: node package.mjs --target linux-x64 --binary PATH --out FILE.vsix [--version 1.2.3] [--notices FILE]";
const here = import.meta.dirname;

const text = /** @type {const} */ ({ type: "string" });
const { target, binary, out, version, notices } = parseArgs({
  options: { target: text, binary: text, out: text, version: text, notices: text },
}).values;
if (!target || !binary || !out) {
  console.error(usage);
  process.exit(2);
}

// Each call assembles in a folder of its own, so that several can run at once.
const stage = await mkdtemp(path.join(tmpdir(), "kyaml-vsix-"));
try {
  const packages = await bundle();
  for (const name of ["README.md", "icon.png"]) await cp(path.join(here, name), path.join(stage, name));
  for (const name of await licenceFiles(path.join(here, "../.."))) await cp(name, path.join(stage, path.basename(name)));

  const program = path.join(stage, "bin", target.startsWith("win32") ? "kyaml.exe" : "kyaml");
  await cp(binary, program, { dereference: true });
  await chmod(program, 0o755);

  const allNotices = await Promise.all([notices ? readFile(notices, "utf8") : "", ...packages.map(noticeOf)]);
  await writeFile(path.join(stage, "THIRD_PARTY_NOTICES.txt"), allNotices.join("\n\n").trimStart());

  /** @type {unknown} */
  const manifest = JSON.parse(await readFile(path.join(here, "package.json"), "utf8"));
  await writeFile(path.join(stage, "package.json"), JSON.stringify(Object.assign({}, manifest, version && { version }), null, 2));
  await writeFile(path.join(stage, ".vscodeignore"), ".vscodeignore\n"); // Without this file, vsce warns.
  await createVSIX({ cwd: stage, target, packagePath: path.resolve(out), dependencies: false, skipLicense: true });
} finally {
  await rm(stage, { recursive: true, force: true });
}

/** Builds the extension and its webview, and returns the folders of the npm packages that went in. */
async function bundle() {
  const common = { absWorkingDir: here, bundle: true, minify: true };
  await build({ ...common, entryPoints: ["webview/main.ts", "webview/main.css"], target: "chrome122", outdir: path.join(stage, "dist/webview") });
  const { metafile } = await build({
    ...common,
    entryPoints: ["src/extension.ts"],
    platform: "node",
    target: "node20",
    external: ["vscode"],
    metafile: true,
    outdir: path.join(stage, "dist"),
  });
  const folders = Object.keys(metafile.inputs).flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
  return [...new Set(folders)].sort().map((folder) => path.join(here, folder));
}

/** @param {string} folder */
async function licenceFiles(folder) {
  return (await readdir(folder)).filter((name) => /^licen[cs]e/i.test(name)).map((name) => path.join(folder, name));
}

/** @param {string} folder */
async function noticeOf(folder) {
  const [licence] = await licenceFiles(folder);
  if (!licence) throw new Error(`${folder} has no licence file to pass on`);
  return `===== ${path.basename(folder)} (npm) =====\n\n${await readFile(licence, "utf8")}`;
}

#!/usr/bin/env node
// Stands in for kyaml.path. It notes each server that it starts, and kills its own when the test asks.

import { spawn } from "node:child_process";
import { appendFileSync, existsSync, rmSync } from "node:fs";
import { setInterval } from "node:timers";

const { KYAML, SCRATCH } = process.env;
const program = spawn(KYAML, process.argv.slice(2), { stdio: "inherit" }).on("exit", (status) => process.exit(status ?? 1));

if (process.argv[2] === "lsp") {
  appendFileSync(`${SCRATCH}/starts`, ".");
  setInterval(() => {
    if (!existsSync(`${SCRATCH}/crash`)) return;
    rmSync(`${SCRATCH}/crash`);
    program.kill("SIGKILL");
  }, 100);
}

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { binary, folder } from "./support.js";

/** Writes each text to its relative path in `directory`, and returns the directory. */
export function writeFiles(files, directory = folder()) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text);
  }
  return directory;
}

/** Writes the programs and `options.siblings` into a new directory, and checks the programs there. */
export function check(programs, args = [], { siblings = {}, ...options } = {}) {
  const cwd = writeFiles({ ...programs, ...siblings });
  const files = Object.keys(programs).filter((name) => !name.endsWith(".txt"));
  return {
    cwd,
    ...spawnSync(binary, ["check", ...args, "--", ...files], { cwd, encoding: "utf8", ...options }),
  };
}

/** Returns the JSON report on each program. */
export function getReports(programs, args = [], options = {}) {
  const { stdout, stderr } = check(programs, ["--json", ...args], options);
  assert.ok(stdout, stderr);
  return stdout.trim().split("\n").map(JSON.parse);
}

export const verdicts = (programs, ...args) => getReports(programs, args);

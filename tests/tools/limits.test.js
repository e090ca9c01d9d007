import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  copyFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { binary, explain, folder, row, run, stonetrace } from "./support.js";

/** Runs a command line in a new folder under 2 GiB of address space. `P` is a file of `count` piles. */
function capped(line, count = 5, setup = "") {
  const cwd = folder();
  writeFileSync(join(cwd, "P"), row(count, 1e9));
  return spawnSync("bash", ["-c", `ulimit -v 2097152; ${setup} timeout 120 "${binary}" ${line} >/dev/null`], {
    cwd,
    encoding: "utf8",
  });
}

const EDGES = [
  ["solve -f P", 20_000],
  ["compare -f P", 20_000],
  ["compare -f P --strategy all", 20_000],
  ["compare -f P --game 877", 20_000],
  ["compare -f P --game 1406 --json", 1_000_000],
  ["explain -f P", 458],
  ["explain -f P --game 877", 1414],
  ["explain -f P --game 1406", 666_667],
  ["trace -f P --game 877 --method plain", 20],
  ["slides -f P -o deck.pdf", 458],
];

for (const [line, most] of EDGES) {
  test(`${line} takes ${most} piles in 2 GiB, and refuses one more`, () => {
    const [within, past] = [capped(line, most), capped(line, most + 1)];
    assert.deepEqual([within.status, within.stderr], [0, ""]);
    assert.equal(past.status, 2);
    assert.match(past.stderr, /limit/);
  });
}

test("a league on the longest row leaves no strategy out, and a refusal names its strategy", () => {
  const file = join(folder(), "piles");
  writeFileSync(file, row(20_000, 1e4));
  const { league, left_out } = JSON.parse(stonetrace("compare", "-f", file, "--strategy", "all", "--json"));
  assert.deepEqual([league.length, left_out], [7, undefined]);
  assert.match(
    capped("compare -f P --opponent lookahead:64", 20_000).stderr,
    /--opponent is lookahead:64, which exceeds the limit/,
  );
});

test("a vast and nearly empty table fits too", () => {
  for (const line of ["explain -f P --start-m 9990", "slides -f P --start-m 9999 -o deck.html"]) {
    const { status, stderr } = capped(line, 20_000);
    assert.deepEqual([status, stderr], [0, ""], line);
  }
});

test("every other limit refuses by name", () => {
  const refusals = [
    ["solve -f /dev/zero"],
    ["draw tree -f P --full -o t.svg", 100],
    ["draw graph -f P --full -o t.svg", 300],
    ["draw tree -f P --scale 16 -o t.png", 20],
    ["draw step -f P --steps all -o frames", 100],
    ["draw step -f P --steps all -o run.gif", 100],
    ["slides -f P --steps all -o deck.pdf", 20],
    ["draw heatmap -f P --game 877 -o t.tex", 500],
    ["worksheet --variants 501"],
    ["embed -f P --panel play", 20_000],
    ["draw heatmap -f P --game 877 --show regret --strategy lookahead:64 -o t.svg", 1414],
    ["worksheet -f P", 12],
    ["compare -f P --strategy lookahead:64", 20_000],
  ];
  for (const [line, count] of refusals) {
    const { status, stderr } = capped(line, count);
    assert.ok(status === 2 && stderr.includes("limit"), `${line}: ${status} ${stderr}`);
  }
});

const contents = (place) =>
  Object.fromEntries(readdirSync(place).map((name) => [name, readFileSync(join(place, name), "utf8")]));

test("a write that fails part way leaves the old report as it was", () => {
  const report = explain();
  const before = contents(report);
  // A cap on file size fails a write as a full disk does.
  const { status, stderr } = capped(`explain -f P -o "${report}"`, 30, "trap '' XFSZ; ulimit -f 100;");
  assert.deepEqual([status, /^error: .*too large/i.test(stderr), contents(report)], [1, true, before]);
  assert.match(
    spawnSync("bash", ["-c", `"${binary}" solve 1,2 >/dev/full`], { encoding: "utf8" }).stderr,
    /^error: standard output/,
  );
});

test("a read-only folder is an error, and stays as it was", () => {
  const place = mkdtempSync(join(tmpdir(), "read-only-"));
  copyFileSync(binary, join(place, "stonetrace"));
  chmodSync(place, 0o555);
  // Root may write anywhere, so root runs this as nobody.
  const user = process.getuid() === 0 ? { uid: 65534 } : {};
  for (const args of [
    ["explain", "-o", "."],
    ["draw", "tree", "-o", "tree.svg"],
  ]) {
    const { status, stderr } = spawnSync("./stonetrace", args, { cwd: place, encoding: "utf8", ...user });
    assert.deepEqual(
      [status, /Permission denied/.test(stderr), readdirSync(place)],
      [1, true, ["stonetrace"]],
    );
  }
  chmodSync(place, 0o755);
  rmSync(place, { recursive: true });
});

test("a kill in mid-write tears no file, and the next run tidies up", async () => {
  const report = explain();
  const before = contents(report);
  const child = spawn(binary, ["explain", row(400), "-o", report]);
  const isUnfinished = (name) => name.includes("unfinished");
  while (child.exitCode === null && !readdirSync(report).some(isUnfinished))
    await new Promise((resume) => setTimeout(resume, 1));
  child.kill("SIGKILL");
  assert.equal((await once(child, "exit"))[1], "SIGKILL");
  for (const [name, text] of Object.entries(before))
    assert.equal(readFileSync(join(report, name), "utf8"), text);
  stonetrace("explain", "-o", report);
  assert.deepEqual(contents(report), before);
});

test("a file system without locks is written to all the same", () => {
  const place = folder();
  const source =
    '#include <errno.h>\n#include <stdio.h>\nextern "C" int flock(int, int) { puts("no lock"); errno = ENOLCK; return -1; }';
  run("g++", ["-shared", "-fPIC", "-o", "no-locks.so", "-xc++", "-"], { cwd: place, input: source });
  const env = { ...process.env, LD_PRELOAD: join(place, "no-locks.so") };
  assert.match(run(binary, ["explain"], { cwd: place, env }), /no lock/);
  assert.deepEqual(contents(join(place, "report")), contents(explain()));
});

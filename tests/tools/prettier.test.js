import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { format } from "prettier";
import { block, within } from "./hosts.js";
import { folder, games, root, stonetrace } from "./support.js";

const readText = (path) => readFileSync(path, "utf8");

/** Formats a file in place, and returns whether that changed it. */
async function formatFile(path, options = {}) {
  const text = readText(path);
  writeFileSync(path, await format(text, { filepath: path, ...options }));
  return readText(path) !== text;
}

function createSyncedFile(name, text) {
  const path = join(folder(), name);
  writeFileSync(path, text);
  stonetrace("sync", path);
  return path;
}

/** Asserts that Prettier changes the file once, and that neither tool changes it after that. */
async function checkFixedPoint(path, options) {
  assert.equal(await formatFile(path, options), true);
  const formatted = readText(path);
  assert.deepEqual([stonetrace("sync", "--check", path), stonetrace("sync", path)], ["", ""]);
  await formatFile(path, options);
  assert.equal(readText(path), formatted);
}

const DOCUMENT = [
  ...games.map((game) => block(`panel = "lesson"\ngame = "${game}"`)),
  block('panel = "greedy"\nplayers = "A_*x*  y,<B> [c] & \'\\"! 日本"\ntitle = "1. a - b + c:"'),
  `\n* Item\n${within("    ", block('panel = "greedy"'))}`,
  `\n1. Item\n\n    * Nested\n${within("        ", block('panel = "question"\nstep = 9'))}`,
  `\n${within("> ", block('panel = "tree"').trim())}\n`,
  block("live = true"),
].join("");

for (const options of [
  {},
  { proseWrap: "always", printWidth: 40, tabWidth: 4 },
  { proseWrap: "never", useTabs: true, endOfLine: "crlf" },
]) {
  test(`Prettier and sync reach a fixed point with ${JSON.stringify(options)}`, async () => {
    await checkFixedPoint(createSyncedFile("page.md", DOCUMENT), options);
  });
}

test("Prettier and sync reach a fixed point in MDX", async () => {
  const blocks = ['panel = "greedy"', "live = true"].map(
    (setting) => `{/* stonetrace ${setting} */}\n{/* /stonetrace */}\n\n`,
  );
  blocks.push(
    '{/* prettier-ignore-start */}\n\n{/* stonetrace\npanel = "tree"\ngame = 877\n*/}\n{/* /stonetrace */}\n\n{/* prettier-ignore-end */}\n',
  );
  for (const proseWrap of ["preserve", "always", "never"])
    await checkFixedPoint(createSyncedFile("page.mdx", blocks.join("")), { proseWrap });
});

test("a formatted region follows its settings, and an edit of it is refused", async () => {
  const path = createSyncedFile("page.md", block('panel = "greedy"\ngame = 877'));
  await formatFile(path);
  const formatted = readText(path);
  for (const [original, edited] of [
    ["plays greedily", "is greedy"],
    ["| 2–0 ", "| 2–1 "],
  ]) {
    writeFileSync(path, formatted.replace(original, edited));
    assert.throws(() => stonetrace("sync", path), /has been edited since/);
  }
  writeFileSync(path, formatted.replace("877", "1406"));
  stonetrace("sync", path);
  assert.match(readText(path), /Perfect play ends 11–4/);
});

test("a formatted region of an earlier release is updated without force", async () => {
  const site = folder();
  cpSync(join(root, "tests/stored/sync-hashed"), site, { recursive: true });
  const path = join(site, "page.md");
  // The settings differ from those that it was filled for, so only its hash can show that it is unedited.
  writeFileSync(path, readText(path).replace('panel = "greedy"', 'panel = "piles"'));
  assert.equal(await formatFile(path), true);
  stonetrace("sync", site);
  assert.match(readText(path), /1-piles\.svg/);
});

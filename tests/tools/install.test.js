import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { binary, folder, launch, misplacedLabels, openLesson, root, run } from "./support.js";

const browser = await launch();
after(() => browser.close());
const target = dirname(dirname(binary));
const cargo = (...args) => run("cargo", args, { cwd: root });

function checkInstall(...source) {
  const [prefix, home] = [folder(), folder()];
  cargo(
    "install",
    "--debug",
    "--locked",
    "--root",
    prefix,
    "--target-dir",
    join(target, "install"),
    ...source,
  );
  run(join(prefix, "bin/stonetrace"), ["explain"], { cwd: home, env: { PATH: "" } });
  assert.equal(
    readFileSync(join(home, "report/index.html"), "utf8"),
    readFileSync(join(root, "examples/report/index.html"), "utf8"),
  );
}

test("the package installs, and explains in an empty folder with an empty PATH", () => {
  const place = folder();
  cargo("package", "--locked", "--allow-dirty", "--no-verify", "--target-dir", place);
  run(
    "tar",
    ["xmf", readdirSync(join(place, "package")).find((name) => name.endsWith(".crate")), "-C", place],
    { cwd: join(place, "package") },
  );
  checkInstall(
    "--path",
    join(
      place,
      readdirSync(place).find((name) => name.startsWith("stonetrace-")),
    ),
  );
});

test("so does an install from a git URL", () => {
  const repository = folder();
  const files = run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: root,
  }).split("\0");
  for (const file of files.filter((file) => file && existsSync(join(root, file))))
    cpSync(join(root, file), join(repository, file));
  for (const args of [
    ["init"],
    ["add", "."],
    ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Copy"],
  ]) {
    run("git", args, { cwd: repository });
  }
  checkInstall("--git", pathToFileURL(repository).href);
});

test("a game defined outside the crate gets the whole lesson", async () => {
  const place = folder();
  // In characters, so that no formatter changes it.
  assert.ok(readFileSync(join(root, "examples/custom_game.rs"), "utf8").replace(/\s+/g, " ").length < 3000);
  // 122 is the answer to the second example of LeetCode 1690.
  assert.match(
    cargo("run", "--example", "custom_game", "--", place),
    /leads by 122\.\nGreedy first fails on \[\d/,
  );
  const page = await openLesson(browser, join(place, "index.html"), { hash: "#step=9999" });
  assert.match(await page.locator('[data-part="caption"]').textContent(), /dp\(0,7\) = 122/);
  assert.deepEqual([await misplacedLabels(page), page.faults], [[], []]);
  assert.match(readFileSync(join(place, "slides.html"), "utf8"), /Stone Game VII/);
});

test("the other examples run", () => {
  assert.match(cargo("run", "--example", "read_trace"), /Step 66 finds dp\(3,2\) = 17/);
  assert.match(cargo("run", "--example", "custom_strategy"), /most-stones falls short in 44469 of 59049/);
});

test("a wheel installs the command where there is no Rust", () => {
  const [wheels, site] = [folder(), folder()];
  run("maturin", ["build", "--profile", "dev", "--target-dir", join(target, "install"), "--out", wheels], {
    cwd: root,
  });
  const [wheel] = readdirSync(wheels);
  assert.match(wheel, /^stonetrace-[\d.]+-py3-none-/);
  run("python3", ["-m", "venv", join(site, "env")]);
  const options = { cwd: site, env: { PATH: join(site, "env/bin") } };
  run("pip", ["install", "--no-index", join(wheels, wheel)], options);
  writeFileSync(join(site, "page.md"), '<!-- stonetrace\npanel = "board"\n-->\n<!-- /stonetrace -->\n');
  run("stonetrace", ["sync", "page.md"], options);
  assert.match(readFileSync(join(site, "page-figures/1-board.svg"), "utf8"), /Alice: 10 stones/);
  assert.match(run("pip", ["show", "--files", "stonetrace"], options), /licenses\/THIRD-PARTY.md/);
});

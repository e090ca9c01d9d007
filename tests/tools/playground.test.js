// `scripts/test` builds the playground before this runs.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  accessibilityFaults,
  explain,
  folder,
  games,
  launch,
  open,
  openLesson,
  playground,
  row,
  stonetrace,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

const piles = (page) => page.getByLabel("Piles", { exact: true });
const settled = (page) => page.waitForSelector('main[aria-busy="false"]');
const heading = (page) => page.textContent("h1");

async function opened(hash = "", options = {}) {
  const page = await openLesson(browser, playground, { hash, ...options });
  await settled(page);
  return page;
}

async function type(page, text) {
  await piles(page).fill(text);
  await settled(page);
}

async function download(page, name) {
  await page.getByLabel("What to download").selectOption(name);
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download" }).click(),
  ]);
  assert.equal(file.suggestedFilename(), name);
  return readFileSync(await file.path(), "utf8");
}

const VARIED = [
  {},
  { strategy: "lookahead:2", opponent: "most-stones", method: "table" },
  { rule: "gain / (1 + taken) - reply_gain", players: "Zoë,<Ben>", title: "R&D #1 = 100%" },
  { strategy: "best-average" },
  {},
];

for (const [at, game] of games.entries()) {
  test(`its lesson is the native one, byte for byte: ${game}`, async () => {
    const page = await opened();
    const lengths = [1, 7, 12, 31, 100];
    for (const [turn, varied] of VARIED.entries()) {
      const seeded = row(lengths[turn], [9, 99, 1e9, 20, 9999][turn], 100 + 10 * at + turn);
      const signed = game === "stone-game-2" ? seeded : seeded.replace(/ (\d*[17])\b/g, " -$1");
      const settings = {
        game,
        ...varied,
        ...(game === "stone-game-2" && turn === 3 && { factor: 3, "start-m": 2 }),
      };
      const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
      const native = readFileSync(join(explain(signed, ...flags), "index.html"), "utf8");
      await page.evaluate(
        (hash) =>
          new Promise((resolve) => {
            addEventListener("hashchange", resolve);
            location.hash = hash;
          }),
        String(new URLSearchParams({ piles: signed, ...settings })),
      );
      await settled(page);
      assert.ok(
        native.includes(`data-lesson="${await page.getAttribute("article", "data-lesson")}"`),
        flags.join(" "),
      );
      assert.ok((await download(page, "lesson.html")) === native, flags.join(" "));
    }
    assert.deepEqual(page.faults, []);
  });
}

test("it gives the deck and every figure as the commands do", async () => {
  const page = await opened("#piles=2,7,9,4,4,3,6,1");
  const names = await page
    .locator('[name="file"] option')
    .evaluateAll((options) => options.map(({ value }) => value));
  assert.equal(names.length, 15);
  for (const name of names.slice(1)) {
    const file = join(folder(), name);
    const [figure, show] = name.split(/[-.]/);
    const command =
      figure === "slides" ? [figure] : ["draw", figure, ...(figure === "heatmap" ? ["--show", show] : [])];
    stonetrace(...command, "2,7,9,4,4,3,6,1", "-o", file);
    // Chromium drops the downloads that pass ten in a second.
    await page.waitForTimeout(150);
    // A file of its own ends in its hash.
    assert.ok(readFileSync(file, "utf8").startsWith(await download(page, name)), name);
  }
});

test("the lesson follows the keys, and keeps the reader's place", async () => {
  const page = await opened("#piles=2 7 9 4 4 3 6 1");
  await page.click('[data-method="table"]');
  await page.getByLabel("Predict").check();
  await page.click('[data-action="answer"]');
  const step = await page.getAttribute(".stepper", "data-step");
  await page.click(".contents >> text=The table");
  await page.click(".views >> text=Visits");
  const top = () => page.locator(".views").evaluate((views) => Math.round(views.getBoundingClientRect().top));
  const before = await top();
  await piles(page).click();
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await settled(page);
  await page.keyboard.type("100");
  await settled(page);
  assert.equal(await heading(page), "Stone Game II on 2, 7, 9, 4, 4, 3, 6, 100");
  assert.ok(Math.abs((await top()) - before) <= 1);
  await page.waitForFunction(() => !document.querySelector(".put-off"));
  assert.ok(Math.abs((await top()) - before) <= 1);
  assert.deepEqual(
    [
      await page.textContent('.views [aria-pressed="true"]'),
      await page.getAttribute(".stepper", "data-step"),
    ],
    ["Visits", step],
  );
  await page.waitForURL(new RegExp(`#piles=2\\+7\\+9\\+4\\+4\\+3\\+6\\+100&step=${step}&stepper=table$`));
  assert.ok(await page.getByLabel("Predict").isChecked());
  await page.reload();
  await settled(page);
  await page.waitForFunction(
    (top) => Math.abs(document.querySelector(".views").getBoundingClientRect().top - top) <= 1,
    before,
  );
  await page.waitForSelector(`.stepper[data-step="${step}"]`);
  assert.ok(await page.getByLabel("Predict").isChecked());
  assert.deepEqual([await piles(page).inputValue(), page.faults], ["2 7 9 4 4 3 6 100", []]);
});

test("typing a rule moves nothing in the form, and clearing it brings the strategy back", async () => {
  for (const width of [1366, 390]) {
    const page = await opened("#strategy=fewest-piles", { viewport: { width, height: 900 } });
    await page.click("text=More settings");
    const rule = page.getByLabel("Your own rule");
    const listBoxes = () =>
      page
        .locator(".settings :is(input, select, button), .editor")
        .evaluateAll((controls) => controls.map((control) => control.getBoundingClientRect().toJSON()));
    await rule.focus();
    const boxes = await listBoxes();
    for (const key of "gain - (left") {
      await page.keyboard.press(key);
      await settled(page);
      assert.deepEqual(await listBoxes(), boxes);
    }
    assert.equal(await page.locator("#fault").count(), 1);
    await rule.fill("");
    await settled(page);
    assert.equal(await page.getByLabel("Strategy", { exact: true }).inputValue(), "fewest-piles");
  }
});

test("a pile can be dragged, or raised with a key", async () => {
  const page = await opened();
  const { x, y } = await page.getByRole("slider", { name: "Pile 0" }).boundingBox();
  await page.mouse.move(x + 10, y + 90);
  await page.mouse.down();
  await page.mouse.move(x + 10, y + 40, { steps: 10 });
  await page.mouse.up();
  await page.getByRole("slider", { name: "Pile 4" }).press("PageDown");
  await settled(page);
  assert.deepEqual(
    [await piles(page).inputValue(), await heading(page)],
    ["7,7,9,4,0", "Stone Game II on 7, 7, 9, 4, 0"],
  );
});

test("bad input gets its message beside its field, and the last good lesson stays", async () => {
  const page = await opened();
  for (const [text, cause] of [
    ["2 <b>x", /"<b>x" is not a number/],
    ["", /No piles/],
    ["1 -2", /no negative piles; choose another Game/],
    [row(1000), /limit of 400,000 calls/],
  ]) {
    await type(page, text);
    assert.match(await page.textContent(".piles #fault"), cause);
    assert.deepEqual(
      [await heading(page), await piles(page).inputValue()],
      ["Stone Game II on 2, 7, 9, 4, 4", text],
    );
  }
  await type(page, "5 3");
  await page.click("text=More settings");
  await page.getByLabel("Your own rule").fill("gian");
  await page.waitForSelector(".rule #fault >> text=gain");
  await page.getByLabel("Your own rule").fill("-gain");
  await settled(page);
  assert.deepEqual(
    [await page.locator("#fault").count(), (await page.getByLabel("Strategy").textContent()).trim()],
    [0, "Your own rule, below"],
  );
  await page.getByLabel("Your own rule").fill("");
  await settled(page);
  assert.equal(await page.getByLabel("Strategy").inputValue(), "most-stones");
  const broken = await open(browser, playground, { hash: "#piles=%zz&game=chess" });
  await settled(broken);
  assert.match(await broken.textContent("#fault"), /Unknown game/);
  await broken.getByLabel("Game", { exact: true }).selectOption("stone-game");
  await type(broken, "1 2");
  assert.deepEqual([await heading(broken), broken.faults, page.faults], ["Stone Game on 1, 2", [], []]);
});

test("pasted lines are read as the command reads them", async () => {
  const page = await opened("", { permissions: ["clipboard-read", "clipboard-write"] });
  const paste = async (text) => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await piles(page).selectText();
    await page.keyboard.press("ControlOrMeta+V");
    await settled(page);
  };
  for (const text of ["3\r\n8 1 6\r\n", "Input: piles = [4,4,9]\nOutput: 8", "piles\n5\n6\n"]) {
    await paste(text);
    assert.equal(
      await heading(page),
      `Stone Game II on ${JSON.parse(stonetrace("solve", text, "--json")).piles.join(", ")}`,
    );
  }
  await paste("1\t5\n2\t7\n3\t9");
  assert.deepEqual(
    [await page.locator(".piles #fault").count(), await heading(page)],
    [1, "Stone Game II on 5, 6"],
  );
});

test("a fault that has scrolled away is told at the piles, and the same piles keep their game", async () => {
  const page = await opened("#game=stone-game&piles=3,7,2,3&strategy=parity");
  await page.click('.play [data-part="options"] button');
  const log = await page.textContent('.play [data-part="log"]');
  await type(page, "3, 7, 2, 3 ");
  assert.ok(log && log === (await page.textContent('.play [data-part="log"]')));
  await type(page, "3,7,2,3,5");
  assert.match(await page.textContent(".piles .notice"), /^Strategy: .*even/);
});

test("heavy work is dropped for the next key, or stopped at the limit", async () => {
  const page = await opened("#game=stone-game");
  const heavy = row(600);
  await piles(page).fill(heavy);
  await type(page, "4 5");
  assert.equal(await heading(page), "Stone Game on 4, 5");
  // A worker that never answers stands for work without end.
  await page.clock.install();
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = () => {
      Worker.prototype.postMessage = postMessage;
    };
  });
  await piles(page).fill("1 2 3");
  await page.clock.runFor(10_001);
  await page.waitForSelector("text=limit of 10 seconds");
  await type(page, "6 7");
  assert.deepEqual(
    [await heading(page), await page.isVisible("text=limit of 10 seconds")],
    ["Stone Game on 6, 7", false],
  );
});

test("the challenge is checked at once, and a surprise makes the strategy fail", async () => {
  for (const game of games) {
    const page = await opened(`#game=${game}&piles=1,1&challenge`);
    const { piles: smallest } = JSON.parse(stonetrace("find", "--flip", "--game", game, "--json"));
    assert.equal(await page.evaluate(() => scrollY), 0);
    assert.match(await page.textContent(".challenge"), /Not yet/);
    assert.equal(await page.isVisible("text=The smallest has"), false);
    assert.ok(!(await page.textContent("article")).includes(smallest.join(", ")));
    await type(page, smallest.map((pile) => 10 * pile).join());
    assert.equal(await page.isVisible("text=The smallest has"), false);
    await page.click("text=Show the smallest answer");
    assert.match(
      await page.innerText(".challenge"),
      new RegExp(`Solved.*fewer stones.*The smallest\\s+${smallest.join(", ")}\\s`, "s"),
    );
    await page.click("text=A challenge");
    await page.click("text=Surprise me");
    await settled(page);
    const { first, optimal } = JSON.parse(
      stonetrace("compare", await piles(page).inputValue(), "--game", game, "--json"),
    );
    assert.ok(first < optimal.first && (await piles(page).inputValue()).split(" ").length >= 8);
    await page.goBack();
    await page.waitForFunction(
      (own) => document.querySelector('[name="piles"]').value === own,
      smallest.map((pile) => 10 * pile).join(),
    );
  }
});

test("it works from a static host, makes no request, and is accessible", async () => {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(200, { "content-type": "text/html" }).end(readFileSync(playground));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  after(() => server.close().closeAllConnections());
  const hosted = `http://127.0.0.1:${server.address().port}/course/`;
  for (const [place, width, colorScheme] of [
    [hosted, 1366, "light"],
    [playground, 390, "dark"],
  ]) {
    const page = await openLesson(browser, place, {
      hash: "#piles=1,1,1,2&challenge",
      viewport: { width, height: 800 },
      colorScheme,
    });
    await type(page, "1 x");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.deepEqual([await accessibilityFaults(page), page.faults], [[], []]);
  }
  assert.deepEqual(asked, ["/course/"]);
});

test("a report, an embed and a block link to their piles there", async () => {
  const address = pathToFileURL(playground).href;
  const settings = [
    "3,7,2,3",
    "--game",
    "877",
    "--rule",
    "gain + 1",
    "--title",
    "A & B (2)",
    "--playground",
    address,
  ];
  const [embed, block] = ["embed.html", "page.md"].map((name) => join(folder(), name));
  stonetrace("embed", ...settings, "--panel", "board", "-o", embed);
  writeFileSync(
    block,
    `<!-- stonetrace\npiles = [3, 7, 2, 3]\ngame = 877\nrule = "gain + 1"\ntitle = "A & B (2)"\nplayground = "${address}"\n-->\n<!-- /stonetrace -->\n`,
  );
  stonetrace("sync", block);
  const links = [readFileSync(block, "utf8").match(/playground\]\(([^()\s]+)\)/)[1]];
  for (const file of [join(explain(...settings), "index.html"), embed])
    links.push(
      await (await open(browser, file)).getByRole("link", { name: "playground" }).getAttribute("href"),
    );
  assert.equal(new Set(links).size, 1);
  const page = await opened(new URL(links[0]).hash);
  const shown = [
    await heading(page),
    await page.textContent(".subject"),
    await page.getByLabel("Your own rule").inputValue(),
    await page.getByLabel("Game", { exact: true }).inputValue(),
  ];
  assert.deepEqual(shown, ["A & B (2)", "Stone Game on 3, 7, 2, 3", "gain + 1", "stone-game"]);
  assert.throws(() => explain("--playground", " JavaScript:alert(1)"), /--playground is/);
});

// The live parts as a student uses them: in the wrong order, on a phone, and on long rows.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { explain, folder, games, launch, open, openLesson, row, stonetrace } from "./support.js";

const browser = await launch();
after(() => browser.close());

const PILES = "2,7,9,4,4,3,6,1";
const PHONE = { width: 390, height: 720 };
const at = (name) => `.stepper [data-part="${name}"]`;
const stepOf = (page) => page.locator(".stepper").getAttribute("data-step").then(Number);
const press = (page, name) => page.locator(".stepper").getByRole("button", { name, exact: true }).click();
const hashIs = (page, hash) => page.waitForFunction((hash) => location.hash === hash, hash);

async function lesson(args, options) {
  const report = explain(...args);
  const page = await openLesson(browser, join(report, "index.html"), options);
  return { page, trace: JSON.parse(readFileSync(join(report, "trace.json"))) };
}

/** Whether the first match of `inner` lies wholly within `outer`. */
const isWithin = (page, inner, outer) =>
  page.evaluate(
    (selectors) => {
      const [a, b] = selectors.map((selector) => document.querySelector(selector).getBoundingClientRect());
      return a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
    },
    [inner, outer],
  );

test("each method keeps its place, and the address follows", async () => {
  const { page } = await lesson([PILES]);
  await page.evaluate(() => location.assign("#step=66"));
  await page.locator('[data-step="66"]').waitFor();
  for (const method of ["Memo", "Table", "Memo"]) await press(page, method);
  assert.equal(await stepOf(page), 66);
  await hashIs(page, "#step=66");
  await page.goBack();
  await page.locator('[data-step="0"]').waitFor();
  await page.evaluate(() => location.assign("#method=table"));
  await page.locator('[data-method="table"][aria-pressed="true"]').waitFor();
  await page.locator(at("speed")).selectOption("very fast");
  await press(page, "Play");
  await page.waitForFunction(() => location.hash.match(/step=(\d+)/)?.[1] > 8);
  assert.equal(await page.locator('[data-action="play"]').textContent(), "Pause");

  const long = await lesson([row(100)], { hash: "#step=9" });
  await press(long.page, "Plain recursion");
  await hashIs(long.page, "#method=plain");
  await long.page.reload();
  await long.page.getByText("too many to step through").waitFor();
});

for (const game of games) {
  test(`the table marks the caption's cell, and only cells that it has read: ${game}`, async () => {
    for (const [piles, stride] of [
      [PILES, 1],
      [row(100), 397],
    ]) {
      const { page, trace } = await lesson([piles, "--game", game]);
      const shown = await page.evaluate(
        ([steps, stride]) => {
          const states = (selector) =>
            [...document.querySelectorAll(selector)].map((part) => part.dataset.state);
          const scrubber = document.querySelector('.stepper [data-part="scrubber"]');
          return Array.from({ length: steps / stride }, (_, at) => {
            scrubber.value = 1 + at * stride;
            scrubber.dispatchEvent(new Event("input"));
            return {
              current: states(".cells td.current"),
              top: states('[data-part="stack"] button')[0],
              hasCall: states(".cells td").includes(states(".call.current")[0]),
              read: [...document.querySelectorAll(".cells td.read")].map((cell) => cell.textContent),
            };
          });
        },
        [trace.events.length, stride],
      );
      shown.forEach(({ current, top, hasCall, read }, at) => {
        assert.deepEqual([current, hasCall, read.includes("")], [[top], true, false]);
        const { state } = trace.events[at * stride];
        const known = trace.events
          .slice(0, at * stride + 1)
          .filter((event) => event.state === state && "offer" in event);
        assert.ok(read.length <= known.length);
      });
    }
  });

  test(`on a phone, Step and each pane are on screen together: ${game}`, async () => {
    const { page } = await lesson([row(30), "--game", game], { viewport: PHONE, hash: "#step=40" });
    const caption = await page.locator(at("caption")).boundingBox();
    assert.ok(caption.y > 0 && caption.y + caption.height < PHONE.height);
    for (const tab of await page.locator("[data-tab]").all()) {
      await tab.click();
      const step = await page.locator('.stepper [data-action="forward"]').boundingBox();
      const pane = await page.locator(`.${await tab.getAttribute("data-tab")}-pane`).boundingBox();
      assert.ok(
        pane.height > 200 && pane.y + pane.height - step.y <= 664,
        `${pane.y + pane.height - step.y}`,
      );
    }
  });

  test(`a question shows its piles, and no option or pane gives its answer away: ${game}`, async () => {
    const { page, trace } = await lesson(["5,3,8,1,9,4,7,2,6,10,3,8,4", "--game", game], {
      viewport: PHONE,
      hash: "#step=30",
    });
    await page.keyboard.press("p");
    const places = new Set();
    for (const event of trace.events.slice(30, 130)) {
      const before = await stepOf(page);
      await page.locator('.stepper [data-action="forward"]').dispatchEvent("click");
      if ((await stepOf(page)) > before) continue;
      const prompt = await page.locator(at("caption")).textContent();
      const count = prompt.match(/taking (\d+) pile/)?.[1] ?? (prompt.includes("taking the") ? 1 : 0);
      const marked = await page
        .locator('.stepper .board [class*="by-"]')
        .evaluateAll((piles) =>
          piles.reduce(
            (sum, pile) => sum + (pile.matches(".gap") ? Number.parseInt(pile.textContent, 10) : 1),
            0,
          ),
        );
      assert.equal(marked, Number(count), prompt);
      assert.doesNotMatch(await page.locator(at("stack")).textContent(), /best so far/);
      if (prompt.includes("Which state")) {
        const options = await page.locator(`${at("answers")} button`).allTextContents();
        assert.ok(options.length > 1);
        places.add(options.indexOf(`dp(${trace.states[event.to].arguments})`));
      }
      await page.locator('.stepper [data-action="forward"]').dispatchEvent("click");
    }
    assert.ok(places.size > 1 && !places.has(-1), [...places].join());
  });

  test(`a cell of the heatmap shows its arithmetic: ${game}`, async () => {
    const { page, trace } = await lesson([PILES, "--game", game]);
    const start = trace.states[trace.start];
    const cell = page.locator('[data-view="Value"] text', { hasText: new RegExp(`^${start.value}$`) });
    const readings = [];
    for (const match of await cell.all()) {
      await match.hover({ force: true });
      readings.push(await page.locator(".reading").textContent());
    }
    const own = readings.find((reading) =>
      reading.startsWith(`dp(${start.arguments}) = ${start.value}: take`),
    );
    assert.ok(own?.endsWith(`= ${start.value}.`), readings.join());
    assert.equal(await page.locator(".views .legend-list").count(), 1);
  });
}

test("the tree keeps the current call in sight and legible", async () => {
  const { page } = await lesson([row(100)], { hash: "#step=5000" });
  await page.locator(at("stack")).evaluate((stack) => stack.scrollTo(0, 500));
  for (const key of ["f", "0", "f", "ArrowRight"]) await page.keyboard.press(key);
  assert.ok((await page.locator(".call.current rect").boundingBox()).height > 35);
  assert.ok(await isWithin(page, `${at("stack")} button`, at("stack")));
  for (const name of ["+", "+", "+", "+", "Unfold", "−", "Fold"]) {
    await press(page, name);
    assert.ok(await isWithin(page, ".call.current", ".tree"), name);
  }
});

test("in plain recursion, a click goes to that call and not to the first like it", async () => {
  const { page, trace } = await lesson([PILES, "--method", "plain"], { hash: "#step=9999" });
  await page.locator(".tree .call", { hasText: "dp(3,2)" }).nth(1).dispatchEvent("click");
  const isAnswer = ({ event, state }) => event === "return" && `${trace.states[state].arguments}` === "3,2";
  assert.equal(await stepOf(page), trace.events.findLastIndex(isAnswer) + 1);
});

test("an answer counts however it is typed or handed in, and a tie is called one", async () => {
  const { page, trace } = await lesson(["3,3,3,3", "--game", "stone-game"]);
  const ask = async (step) => {
    await page.locator(at("scrubber")).fill(String(step));
    await page.locator(at("predicts")).check();
    await press(page, "Step →");
  };
  const caption = () => page.locator(at("caption")).textContent();
  const worthThree = trace.events.findIndex((event) => "offer" in event && event.value === 3);
  for (const typed of ["3 stones", "03", " +3", "3 − 0 = 3", "−3", "3 or 4"]) {
    await ask(worthThree);
    await page.keyboard.type(typed);
    await press(page, "Step →");
    assert.match(await caption(), { "−3": /^Not quite/, "3 or 4": /What is/ }[typed] ?? /^Right/, typed);
  }
  await ask(trace.events.findIndex(({ event }) => event === "store"));
  await press(page, "take R: 3 − 3");
  assert.match(await caption(), /^Right. Taking the right pile ties for best/);
});

test("in Try it, a hint marks its piles, a preview is no move, and the reply is drawn", async () => {
  const { page } = await lesson([row(60)], { viewport: PHONE });
  const count = (selector) => page.locator(`.play .board ${selector}`).count();
  await page.getByRole("button", { name: "Hint" }).click();
  await page.waitForTimeout(100);
  assert.ok((await count(".considered")) > 0);
  assert.doesNotMatch(await page.locator('.play [data-part="status"]').textContent(), /lead|worth/);
  for (let turn = 0; turn < 4; turn += 1) {
    await page.locator('.play [data-part="options"] button').last().dispatchEvent("click");
    if ((await page.locator('.play [data-part="options"] button').count()) === 0) break;
    assert.deepEqual([(await count(".by-second")) > 0, await count(".considered")], [true, 0]);
    assert.match(await page.locator('.play [data-part="status"]').textContent(), /M is \d+/);
  }
});

test("the contents bar leads to every section, and no picture before Try it shows a line", async () => {
  const { page } = await lesson([PILES]);
  assert.deepEqual(
    await page.locator(".contents a").allTextContents(),
    await page.locator("h2").allTextContents(),
  );
  await page.getByRole("link", { name: "The table" }).click();
  await page.locator('.contents [href="#table"][aria-current]').waitFor();
  assert.doesNotMatch(await page.locator("#game figure").innerHTML(), /--first|--second/);
});

test("fast keys in the deck stay within Safari's limit on changes of address", async () => {
  const deck = join(folder(), "deck.html");
  stonetrace("slides", "-o", deck);
  const page = await open(browser, deck);
  const changes = await page.evaluate(() => {
    let changes = 0;
    const replace = history.replaceState.bind(history);
    history.replaceState = (...args) => replace(...args) ?? changes++;
    for (let presses = 0; presses < 30; presses += 1)
      dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
    return changes;
  });
  assert.ok(changes <= 2);
  await hashIs(page, "#31");
});

test("in Try it, every legal move and the last pile within reach are in view", async () => {
  const { page } = await lesson([row(60)], { viewport: PHONE });
  const options = page.locator('.play [data-part="options"] button');
  while ((await options.count()) < 8) await options.last().click();
  await page.mouse.move(0, 0);
  assert.ok(await isWithin(page, '.play [data-part="options"] :last-child', '.play [data-part="options"]'));
  const places = async (look) =>
    (await page.locator(`.play .pile${look} small`).allTextContents()).map(Number);
  const [front] = await places(".free");
  assert.ok((await places("")).includes(front + (await options.count()) - 1));
});

test("zoomed out, the tree drops its labels and keeps the current call in sight", async () => {
  for (const [piles, viewport] of [
    [PILES, PHONE],
    [PILES, undefined],
    [row(100), undefined],
  ]) {
    const { page } = await lesson([piles], {
      viewport: viewport ?? { width: 1366, height: 768 },
      hash: "#step=5000",
    });
    for (const key of ["0", "f", "0", "-", "-", "-"]) {
      await page.keyboard.press(key);
      const sizes = await page.$$eval(".tree text", (texts) =>
        texts
          .filter((text) => text.getClientRects().length > 0)
          .map((text) => Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a),
      );
      assert.ok(Math.min(...sizes) >= 11, `${key}: ${Math.min(...sizes)}`);
      assert.ok(await isWithin(page, ".call.current rect", ".tree"), key);
      assert.ok((await page.locator(".call.current rect").boundingBox()).height >= 12, key);
    }
  }
});

test("on a small laptop, Step and the line of code that runs share the screen", async () => {
  const { page } = await lesson([PILES], { viewport: { width: 1024, height: 768 }, hash: "#step=66" });
  for (const part of ['[data-action="forward"]', ".code [aria-current]"]) {
    const { y, height } = await page.locator(`.stepper ${part}`).boundingBox();
    assert.ok(y > 0 && y + height < 768, part);
  }
});

test("ten-digit values keep within their cells and boxes", async () => {
  const { page } = await lesson([`1000000000 ${row(7, 1e9)}`], { viewport: PHONE, hash: "#step=66" });
  const spills = (selector) =>
    page.$$eval(selector, (parts) =>
      parts.flatMap((part) => {
        const range = new Range();
        range.selectNodeContents(part);
        const box = part.matches("td") ? part : part.parentElement.firstChild;
        return range.getBoundingClientRect().width > box.getBoundingClientRect().width - 6
          ? [part.textContent]
          : [];
      }),
    );
  assert.deepEqual(await spills(".tree .value"), []);
  await page.locator('[data-tab="table"]').click();
  assert.deepEqual(await spills(".cells td[data-state]"), []);
});

test("in Try it, the piles to choose between are drawn before those that are gone", async () => {
  const { page } = await lesson([`1000000000 ${row(7, 1e9)}`, "--game", "stone-game"], { viewport: PHONE });
  const options = page.locator('.play [data-part="options"] button');
  for (let move = 0; move < 2; move += 1) await options.first().dispatchEvent("click");
  const offered = (await options.allTextContents()).map((words) => words.match(/\d+/)[0]);
  assert.deepEqual(await page.locator(".play .pile.free b").allTextContents(), offered);
});

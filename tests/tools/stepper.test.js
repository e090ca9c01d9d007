import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { explain, games, launch, openLesson, row, stonetrace } from "./support.js";

const browser = await launch();
after(() => browser.close());

const PILES = "2,7,9,4,4,3,6,1";
const at = (name) => `.stepper [data-part="${name}"]`;
const stepOf = (page) => page.locator(".stepper").getAttribute("data-step").then(Number);
const minus = (value) => String(value).replace("-", "−");
const nameOf = (trace, state) => `dp(${trace.states[state].arguments.join(",")})`;

async function stepper(game, { piles = PILES, method = "memo", ...options } = {}) {
  const report = explain(piles, "--game", game, "--method", method);
  const page = await openLesson(browser, join(report, "index.html"), options);
  await page.locator(".stepper").focus();
  return { page, trace: JSON.parse(readFileSync(join(report, "trace.json"))) };
}

/** Presses a button `count` times, and notes what each pane shows after each press. */
function walk(page, action, count) {
  return page.evaluate(
    ([action, count]) => {
      const text = (selector) => document.querySelector(`.stepper ${selector}`)?.textContent ?? "";
      const texts = (selector) =>
        [...document.querySelectorAll(`.stepper ${selector}`)].map((part) => part.textContent);
      return Array.from({ length: count }, () => {
        document.querySelector(`.stepper [data-action="${action}"]`).click();
        return {
          caption: text('[data-part="caption"]'),
          top: text('[data-part="stack"] .formula'),
          line: text(".code [aria-current]"),
          node: texts(".call.current text"),
          drawn: texts(".call text"),
          cells: texts(".cells td").filter(Boolean),
          counters: text(".counters"),
          board: document.querySelector(".stepper .board").innerHTML,
        };
      });
    },
    [action, count],
  );
}

for (const game of games) {
  for (const method of ["memo", "plain", "table"]) {
    test(`every step shows what trace.json holds, forwards and backwards: ${game}, ${method}`, async () => {
      const { page, trace } = await stepper(game, {
        method,
        piles: method === "memo" ? PILES : "3,7,2,3,9,1",
      });
      const [start] = await walk(page, "start", 1);
      const forwards = await walk(page, "forward", trace.events.length);
      trace.events.forEach((event, index) => {
        const [shown, name] = [forwards[index], nameOf(trace, event.state)];
        assert.deepEqual([shown.top, shown.node[0]], [name, name]);
        assert.notEqual(shown.line.trim(), "");
        if ("offer" in event) {
          const reply = event.reply < 0 ? `(${minus(event.reply)})` : event.reply;
          assert.ok(
            shown.caption.includes(`${minus(event.offer)} − ${reply} = ${minus(event.value)}`),
            shown.caption,
          );
        } else if ("value" in event) {
          assert.ok(shown.caption.includes(`${name} = ${minus(event.value)}`), shown.caption);
          assert.deepEqual(shown.node, [name, minus(event.value)]);
        } else {
          assert.ok(shown.drawn.includes(nameOf(trace, event.to ?? event.state)));
        }
      });
      const end = forwards.at(-1);
      assert.deepEqual(end.cells.toSorted(), trace.states.map(({ value }) => minus(value)).sort());
      const { calls, states, base_cases, memo_hits } = trace.stats;
      assert.deepEqual(end.counters.match(/\d+/g).map(Number), [
        method === "table" ? states : calls,
        base_cases,
        memo_hits,
      ]);
      // The script fills the same sentences as Rust does for the article.
      const account = await page.$$eval(".steps li", (items) =>
        items.map((item) => [item.value, item.textContent]),
      );
      for (const [number, words] of account) assert.ok(words.endsWith(forwards[number - 1].caption), words);
      assert.deepEqual(
        await walk(page, "back", forwards.length),
        [start, ...forwards.slice(0, -1)].reverse(),
      );
      assert.deepEqual(page.faults, []);
    });
  }

  test(`the keys jump where they say: ${game}`, async () => {
    const { page, trace } = await stepper(game);
    const first = (test) => trace.events.findIndex(test) + 1;
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      return stepOf(page);
    };
    assert.equal(await press("ArrowRight", "ArrowRight", "ArrowLeft"), 1);
    assert.equal(
      await press("o"),
      first(({ event, state }) => event === "new_best" && state === trace.start),
    );
    assert.equal(
      await press("Home", "h"),
      first(({ event }) => event === "memo_hit"),
    );
    assert.equal(
      await press("Home", "b"),
      first(({ event, previous }) => event === "new_best" && previous !== null),
    );
    const child = trace.events[1].to;
    assert.equal(
      await press("Home", ...Array(3).fill("ArrowRight"), "u"),
      first(({ event, state }) => event === "store" && state === child),
    );
    assert.equal(await press("End", "ArrowRight"), trace.events.length);
    await press("c");
    assert.equal(await page.locator(at("code")).isVisible(), false);
    await press("m", "End");
    const table = JSON.parse(stonetrace("trace", PILES, "--game", game, "--method", "table", "--json"));
    assert.equal(await stepOf(page), table.events.length);
    await page.waitForURL(`**#step=${table.events.length}&method=table`);
    await press("Home", "]", "]", " ");
    await page.waitForFunction(() => document.querySelector(".stepper").dataset.step > 3);
    const paused = await press(" ");
    await page.waitForTimeout(150);
    assert.equal(await stepOf(page), paused);
    assert.deepEqual(page.faults, []);
  });

  test(`predict mode marks right answers right and wrong ones wrong: ${game}`, async () => {
    const { page, trace } = await stepper(game, { piles: game === "stone-game-2" ? PILES : "3,7,2,3" });
    await page.keyboard.press("p");
    const asked = new Set();
    for (const [index, event] of trace.events.entries()) {
      await page.keyboard.press("ArrowRight");
      if ((await stepOf(page)) > index) continue;
      const outcomes = {
        base_case: "As a base case",
        memo_hit: "From the memo",
        transition: "By trying its moves",
      };
      const right =
        trace.events[index - 1].event === "visit"
          ? outcomes[event.event]
          : event.event === "transition"
            ? nameOf(trace, event.to)
            : event.event === "store" &&
              new RegExp(`^take ${trace.move_labels[trace.states[event.state].best_moves.at(-1)]}: .* − `);
      const errs = !right && !asked.has("wrong");
      if (right)
        await page
          .locator(at("answers"))
          .getByRole("button", { name: right, exact: true })
          .dispatchEvent("click");
      else await page.keyboard.type(`${event.value + Number(errs)}\n`);
      asked.add(errs ? "wrong" : event.event);
      assert.match(await page.locator(at("caption")).textContent(), errs ? /^Not quite/ : /^Right/);
    }
    for (const kind of ["transition", "base_case", "memo_hit", "new_best", "store", "wrong"])
      assert.ok(asked.has(kind), kind);
    assert.deepEqual(page.faults, []);
  });

  test(`pointing lights a state up everywhere, and choosing it jumps there: ${game}`, async () => {
    const { page, trace } = await stepper(game, { piles: "2,7,9,4,4", hash: "#step=9999" });
    const state = trace.events[1].to;
    const node = page.locator(".tree .call", { hasText: nameOf(trace, state) }).first();
    await page.getByRole("button", { name: "Fit" }).click();
    await node.hover();
    assert.equal(await page.locator(".cells .pointed").textContent(), minus(trace.states[state].value));
    assert.ok((await page.locator(at("moves-name")).textContent()).includes(nameOf(trace, state)));
    const moves = trace.events.filter((event) => event.event === "transition" && event.state === state);
    assert.equal(await page.locator(".cells .read").count(), moves.length);
    await page.locator(`.cells [data-state="${await node.getAttribute("data-state")}"]`).click();
    assert.equal(
      await stepOf(page),
      trace.events.findIndex((event) => event.event === "store" && event.state === state) + 1,
    );
  });
}

test("the tree pans, zooms and folds", async () => {
  const { page } = await stepper("stone-game-2", { piles: "2,7,9,4,4", hash: "#step=26" });
  const [calls, root] = [page.locator(".tree .call"), page.locator(".tree .call").first()];
  assert.equal(await calls.count(), 7);
  await page.locator(".tree .fold").nth(1).click();
  assert.deepEqual([await calls.count(), await page.locator("[data-opens]").textContent()], [3, "4 calls"]);
  await page.locator("[data-opens]").click();
  assert.equal(await calls.count(), 7);
  const before = await root.boundingBox();
  await root.hover();
  await page.mouse.down();
  await page.mouse.move(before.x + before.width / 2 + 40, before.y + before.height / 2 + 30, { steps: 3 });
  await page.mouse.up();
  assert.equal(Math.round((await root.boundingBox()).x - before.x), 40);
  await page.keyboard.press("+");
  assert.ok((await root.boundingBox()).width > before.width * 1.2);
  assert.equal(await stepOf(page), 26);
});

test("a full-size run has no step cap, fits the screen, and counts what it cannot trace", async () => {
  const { page, trace } = await stepper("stone-game-2", { piles: row(100, 9999), hash: "#step=80000" });
  assert.equal(
    await page
      .locator(`${at("stack")} .formula`)
      .first()
      .textContent(),
    nameOf(trace, trace.events[79999].state),
  );
  const { width, height } = await page.locator(".stepper").boundingBox();
  assert.ok(width <= 1366 && height <= 768, `${width} × ${height}`);
  await page.locator(at("scrubber")).fill(String(trace.events.length));
  assert.match(await page.locator(at("counters")).textContent(), /^20,885 calls.*11,059 memo hits/);
  await page.getByRole("button", { name: "Plain recursion" }).click();
  assert.match(await page.locator(at("caption")).textContent(), /1\.2 × 10²⁷ calls/);
  assert.deepEqual(page.faults, []);
});

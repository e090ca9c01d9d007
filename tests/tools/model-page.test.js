// A model's page in a browser, compared with trace.json, the source file and the captions that Rust writes.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { accessibilityFaults, explain, folder, launch, openLesson, root, stonetrace } from "./support.js";

const browser = await launch();
const context = await browser.newContext({ viewport: { width: 1366, height: 768 } });
after(() => browser.close());

const MARKUP = "</script><b>$&{0}";
const markupPath = join(folder(), "markup.py");
writeFileSync(
  markupPath,
  `"""Title ${MARKUP}"""
from functools import cache


def solve(words=("${MARKUP}", "A: {state}", "<b>")):
    """Summary ${MARKUP}"""

    @cache
    def Longest(rest):
        """State ${MARKUP}"""
        if not rest:
            return 0
        skip = Longest(rest[1:])  # choice: Skip: </script><b>$&
        take = len(rest[0]) + Longest(rest[2:])  # choice: Take {rest[0]}
        return max(skip, take)

    return Longest(words)
`,
);

/** For each case, the model's path and its input. */
const MODELS = {
  "a row, minimum with infeasible states": ["templates/models/coin-change.py", "coins = [2, 5], amount = 7"],
  "a row, no solution": ["templates/models/coin-change.py", "coins = [2, 4], amount = 5"],
  "a grid, two subproblems for each choice": ["templates/models/matrix-chain.py", "dims = [5, 2, 1, 10]"],
  "a row, win or lose": ["templates/models/subtraction-game.py", "stones = 5, moves = [1, 3, 4]"],
  "a row, count with a modulus": ["tests/models/stairs.py", "steps = 4"],
  "a row, discarded results": ["tests/models/judge_coins.py", "coins = [5, 3], amount = 6"],
  "a row, maximum over all starts": ["tests/models/increasing.py", "values = [3, 1, 4, 5]"],
  "a grid, floats": ["tests/models/dice.py", "rolls = 2, total = 4"],
  "slices, minimum and maximum": ["tests/models/minimax.py", "coins = [3, 9, 1]"],
  "a list, any": ["tests/models/word_break.py", 'text = "cats", words = ["c", "ca", "cat", "s"]'],
  "a list, markup in the user's text": [markupPath],
};

const INVALID_TEXT = /NaN|undefined|\bnull\b|\[object/;
const GAME_TERMS = /\b(piles?|stones?|players?|Alice|Bob)\b/i;

async function openModel([path, ...input], method) {
  const sourcePath = path === markupPath ? path : join(root, path);
  const directory = explain("--problem", sourcePath, ...input, "--method", method);
  const page = await openLesson({ newContext: () => context }, join(directory, "index.html"));
  const trace = JSON.parse(readFileSync(join(directory, "trace.json")));
  return { page, trace, source: readFileSync(sourcePath, "utf8") };
}

/** Whether `text` displays `value` of trace.json, where a float has 6 significant digits and null is infinity. */
function isDisplayOf(text, value) {
  if (typeof value === "boolean") return text === (value ? "True" : "False");
  if (typeof value === "number") return Math.abs(Number(text.replace("−", "-")) - value) < 1e-6;
  return value === null && text === "∞";
}

/** Steps to the end, and returns the content of the panes after each step. */
function recordSteps(page, stepCount) {
  return page.evaluate((stepCount) => {
    const stepper = document.querySelector(".stepper");
    const getText = (selector) => stepper.querySelector(selector)?.textContent ?? "";
    const selectAll = (selector) => [...stepper.querySelectorAll(selector)];
    stepper.querySelector('[data-action="start"]').click();
    return Array.from({ length: stepCount }, () => {
      stepper.querySelector('[data-action="forward"]').click();
      return {
        caption: getText('[data-part="caption"]'),
        stackTop: getText('[data-part="stack"] .formula'),
        line: selectAll(".code > div").findIndex((line) => line.hasAttribute("aria-current")) + 1,
        cells: selectAll(".cells td[data-state]").map((cell) => [cell.dataset.state, cell.textContent]),
        counters: getText(".counters").match(/\d+/g).map(Number),
        bestChoices: selectAll('[data-part="moves"] .best .aside').map((choice) => choice.textContent),
        text: selectAll(".bar, .narration, .pane:not(.code-pane, .piles-pane)")
          .map((part) => part.textContent)
          .join(" "),
      };
    });
  }, stepCount);
}

const isEntryPoint = (trace, state) => !trace.states[state].name.startsWith(`${trace.function}(`);

function checkSourceLine({ trace, source }, event, line) {
  const state = trace.states[event.state];
  const text = source.split("\n")[line - 1];
  if (event.event === "visit") assert.ok(text.includes(`def ${state.name.split("(")[0]}(`), text);
  else if (event.event === "choice") assert.equal(line, state.choices[event.choice].line);
  else if (event.event === "memo_hit" && trace.method === "memo") assert.match(text, /@cache/);
  else if (["transition", "memo_hit"].includes(event.event))
    assert.ok(text.includes(`${trace.function}(`) && !text.includes("def "), text);
  else assert.equal(line, state.line);
}

async function checkSteps(model) {
  const { page, trace, source } = model;
  const steps = await recordSteps(page, trace.events.length);
  const knownStates = new Set();
  const counts = { visit: 0, base_case: 0, memo_hit: 0 };
  for (const [index, event] of trace.events.entries()) {
    const step = steps[index];
    if (["base_case", "store", "return"].includes(event.event)) knownStates.add(event.state);
    // The table method counts cells, and the entry point has none.
    if (event.event in counts && !(trace.method === "table" && isEntryPoint(trace, event.state)))
      counts[event.event] += 1;
    assert.deepEqual(step.counters, Object.values(counts));
    assert.equal(step.stackTop, trace.states[event.state].name);
    checkSourceLine(model, event, step.line);
    assert.equal(step.cells.length, trace.states.length - Number(isEntryPoint(trace, trace.start)));
    for (const [state, text] of step.cells) {
      const isExpected = knownStates.has(Number(state))
        ? isDisplayOf(text, trace.states[state].value)
        : !text;
      assert.ok(isExpected, `step ${index + 1}: ${trace.states[state].name} shows "${text}"`);
    }
    for (const choice of step.bestChoices) assert.doesNotMatch(choice, /(False|∞)$/);
    assert.doesNotMatch(step.text, /best so far (False|∞)/);
    assert.doesNotMatch(step.text, INVALID_TEXT);
    assert.doesNotMatch(step.text, GAME_TERMS);
  }
  const expectedCaptions = await page.$$eval(".steps li", (items) =>
    items.map((item) => [item.value, item.textContent.replace(/^… after .*? …/, "")]),
  );
  // The article abridges only a run of more than 72 steps.
  assert.ok(expectedCaptions.length === steps.length || steps.length > 72);
  for (const [number, expected] of expectedCaptions) assert.equal(steps[number - 1].caption.trim(), expected);
  const pageText = await page.locator("body").innerText();
  assert.doesNotMatch(pageText, INVALID_TEXT);
  if (!GAME_TERMS.test(source.replaceAll("_", " "))) assert.doesNotMatch(pageText, GAME_TERMS);
}

/** Returns the answers that trace.json accepts for the question before the event at `index`. */
function listRightAnswers({ events, states }, index) {
  const event = events[index];
  const { choices, value } = states[event.state];
  if (events[index - 1]?.event === "visit") {
    const outcomes = { base_case: "With no recursive call", memo_hit: "From the memo" };
    return [outcomes[event.event] ?? "From its subproblems"];
  }
  if (event.event === "transition") return [states[event.to].name];
  if (event.event === "choice")
    return [String(choices[event.choice].value).replace(/^[tf]/, (letter) => letter.toUpperCase())];
  return choices.filter((choice) => choice.value === value).map(({ label }) => `${label}: `);
}

/** Answers every question of predict mode, and returns each guess with the caption that follows it. */
function answerQuestions({ page, trace }, isRight) {
  const rightAnswers = trace.events.map((_, index) => listRightAnswers(trace, index));
  return page.evaluate(
    ([rightAnswers, isRight]) => {
      const stepper = document.querySelector(".stepper");
      const getPart = (name) => stepper.querySelector(`[data-part="${name}"]`);
      if (!getPart("predicts").checked) getPart("predicts").click();
      stepper.querySelector('[data-action="start"]').click();
      return rightAnswers.flatMap((answers, index) => {
        stepper.querySelector('[data-action="forward"]').click();
        if (Number(stepper.dataset.step) > index) return [];
        const prompt = getPart("caption").textContent;
        const listedChoices = getPart("moves").textContent;
        const input = getPart("answers").querySelector("input");
        const buttons = [...getPart("answers").querySelectorAll("button")];
        const isRightButton = (button) => answers.some((answer) => button.textContent.startsWith(answer));
        if (input) input.value = Number(answers[0]) + Number(!isRight);
        // If every choice ties, no option is wrong.
        const button = buttons.find((button) => isRightButton(button) === isRight) ?? buttons[0];
        const guess = input ? input.value.replace("-", "−") : button.textContent;
        button.click();
        return {
          index,
          prompt,
          listedChoices,
          guess,
          options: buttons.map((button) => button.textContent),
          isExpectedRight: isRight || (!input && isRightButton(button)),
          caption: getPart("caption").textContent,
          step: Number(stepper.dataset.step),
        };
      });
    },
    [rightAnswers, isRight],
  );
}

async function checkPredictMode(model) {
  const { page, trace } = model;
  for (const isRight of [true, false]) {
    const questions = await answerQuestions(model, isRight);
    assert.ok(questions.length >= trace.states.length);
    for (const {
      index,
      prompt,
      listedChoices,
      guess,
      options,
      isExpectedRight,
      caption,
      step,
    } of questions) {
      assert.equal(step, index + 1, prompt);
      assert.equal(new Set(options).size, options.length, prompt);
      assert.doesNotMatch([prompt, caption, ...options].join(" "), INVALID_TEXT);
      assert.match(caption, isExpectedRight ? /^Right\./ : /^Not quite/, `${prompt} ${guess}: ${caption}`);
      const { event, state, to } = trace.events[index];
      const isOutcome = trace.events[index - 1].event === "visit";
      if (isOutcome || isExpectedRight) continue;
      const label = trace.states[state].choices.find(({ label }) => guess.startsWith(`${label}: `))?.label;
      assert.ok(caption.includes(`“${label ?? guess}”`), `${guess}: ${caption}`);
      const isFirstCall =
        index === trace.events.findIndex((other) => other.state === state && other.to === to);
      if (event === "transition" && isFirstCall)
        assert.ok(!listedChoices.includes(trace.states[to].name), `${prompt} ${listedChoices}`);
    }
    assert.equal(Number(await page.getAttribute(".stepper", "data-step")), trace.events.length);
  }
}

async function checkCellExplanations({ page, trace }) {
  const explanations = await page.evaluate(() => {
    const labels = [...document.querySelectorAll('[data-view="Value"] svg text')];
    return labels
      .filter((label) => label.getClientRects().length > 0)
      .flatMap((label) => {
        const reading = document.querySelector(".reading");
        const { x, y, width, height } = label.getBoundingClientRect();
        reading.replaceChildren();
        const position = { clientX: x + width / 2, clientY: y + height / 2 };
        label.dispatchEvent(new PointerEvent("pointermove", { bubbles: true, ...position }));
        return reading.textContent ? [{ cellText: label.textContent, text: reading.textContent }] : [];
      });
  });
  for (const [index, { name, value, choices, objective }] of trace.states.entries()) {
    if (isEntryPoint(trace, index)) continue;
    const explanation = explanations.find(({ text }) => text.startsWith(`${name} = `));
    assert.ok(explanation, `no cell explains ${name}`);
    const { text } = explanation;
    assert.ok(isDisplayOf(text.slice(name.length + 3).match(/^[^ ,]*[^ ,.]/)[0], value), text);
    assert.doesNotMatch(text, INVALID_TEXT);
    const hasBest = objective !== "sum" && value !== false && value !== null;
    const best = hasBest && choices.find((choice) => choice.value === value);
    if (best) assert.ok(text.includes(best.expression), text);
    else if (choices.length === 0) assert.match(text, /no recursive call/);
    else {
      for (const subproblem of choices.flatMap(({ subproblems }) => subproblems))
        assert.ok(text.includes(trace.states[subproblem].name), text);
    }
  }
}

for (const [name, modelArguments] of Object.entries(MODELS)) {
  for (const method of ["memo", "plain", "table"]) {
    test(`the stepper, predict mode and the cells agree with trace.json: ${name}, ${method}`, async (t) => {
      const model = await openModel(modelArguments, method);
      t.after(() => model.page.close());
      await checkSteps(model);
      if (method !== "plain") await checkPredictMode(model);
      if (method === "memo") await checkCellExplanations(model);
      assert.deepEqual(model.page.faults, []);
    });
  }
}

test("markup in an input, a label or a docstring stays text, and axe passes", async () => {
  const { page } = await openModel([markupPath], "memo");
  await page.locator(".stepper").focus();
  for (const key of ["End", "ArrowLeft", "p", "ArrowRight"]) await page.keyboard.press(key);
  const text = await page.locator("body").innerText();
  for (const prefix of ["Title ", "Summary ", "State ", '"'])
    assert.ok(text.includes(prefix + MARKUP), prefix);
  assert.match(await page.textContent('[data-part="answers"]'), /Skip: <\/script><b>\$&/);
  assert.equal(await page.locator("b:not(.right, .wrong)", { hasText: /^\$&/ }).count(), 0);
  assert.deepEqual(await accessibilityFaults(page), []);
  assert.deepEqual(page.faults, []);
});

test("on a phone, a long state name leaves its value visible", async () => {
  const directory = explain("--problem", markupPath, `words = ["${"w".repeat(20)}", "${"m".repeat(20)}"]`);
  const page = await openLesson(browser, join(directory, "index.html"), {
    viewport: { width: 320, height: 800 },
  });
  await page.click('[data-tab="table"]');
  const pane = await page.locator(".cells").boundingBox();
  const cell = await page.locator(".cells td[data-state]").first().boundingBox();
  assert.ok(cell.width >= 28 && cell.x + cell.width <= pane.x + pane.width + 1, JSON.stringify([cell, pane]));
});

test("an embedded stepper fits a phone's width, and axe passes in the dark theme", async () => {
  const path = join(folder(), "stepper.html");
  const modelPath = join(root, "tests/models/trades.py");
  stonetrace("embed", "--panel", "stepper", "--problem", modelPath, "-o", path);
  const page = await openLesson(browser, path, {
    viewport: { width: 380, height: 800 },
    colorScheme: "dark",
  });
  await page.click('[data-action="answer"]');
  for (const tab of await page.locator("[data-tab]").all()) {
    await tab.click();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
  assert.match(await page.textContent('[data-part="caption"]'), /dp\(0,2,False\) = 7\..*That is the answer/);
  // The page around an iframe has the heading.
  const violations = (await accessibilityFaults(page)).filter(
    (text) => !text.startsWith("page-has-heading-one"),
  );
  assert.deepEqual(violations, []);
  assert.deepEqual(page.faults, []);
});

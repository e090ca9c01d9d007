// A model has CPython's value, or is refused with a line. `FUZZ=20` runs 20 times as many random cases.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createRandom, generateModel, indent } from "./model-generator.js";
import { ACCEPTED_SNIPPETS, EDGE_VALUES, OPERATIONS, REFUSED_SNIPPETS } from "./model-snippets.js";
import { binary, folder, root, run } from "./support.js";

const FUZZ_FACTOR = Number(process.env.FUZZ ?? 1);
const modelPath = join(folder(), "model.py");

/** Keeps the difference between `1` and `1.0`, and every digit of a long integer. */
function parseExactJson(text) {
  const convertToken = (token) => {
    if (token.startsWith('"')) return token;
    if (/[.eE]/.test(token)) return `{"float": ${token}}`;
    return Number.isSafeInteger(Number(token)) ? token : `{"integer": "${token}"}`;
  };
  return JSON.parse(text.replace(/"(?:\\.|[^"\\])*"|-?\d[\d.eE+-]*/g, convertToken));
}

function runCpython(sources) {
  const output = run("python3", [join(root, "tests/tools/run_models.py")], {
    input: JSON.stringify(sources),
  });
  return output.trim().split("\n").map(parseExactJson);
}

/** Returns the command's JSON, or `{ refusal }`. */
function runStonetrace(source, ...args) {
  writeFileSync(modelPath, source);
  const { status, stdout, stderr } = spawnSync(binary, [...args, "--problem", modelPath, "--json"], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (status === 0) return parseExactJson(stdout);
  assert.ok(status === 2 && /line \d+/.test(stderr), `exit code ${status}: ${stderr}\n${source}`);
  return { refusal: stderr };
}

function convertToModel(snippet) {
  if (snippet.includes("@cache")) return snippet;
  const body = snippet.replace(/.*$/, "return $&");
  return `@cache\ndef dp(n):\n    return n\ndef solve():\n    dp(0)\n${indent(body)}\n`;
}

/** Checks every item, so that one run reports several failures. */
function checkAll(items, check) {
  const failures = [];
  items.forEach((item, index) => {
    try {
      check(item, index);
    } catch (error) {
      failures.push(error.message);
    }
  });
  assert.ok(failures.length === 0, `${failures.length} failures:\n\n${failures.slice(0, 10).join("\n\n")}`);
}

function assertSameValue(source, actual, expected) {
  const message = `${source}\nstonetrace: ${actual.refusal ?? JSON.stringify(actual.value)}\nCPython: ${JSON.stringify(expected)}`;
  assert.ok("value" in actual && "value" in expected, message);
  assert.deepEqual(actual.value, expected.value, message);
}

/** An infinite value is `null`, and is the worst for either objective in the generated models. */
function assertObjectiveGivesValue(source, state) {
  const convertToNumber = (value) => value?.float ?? Number(value?.integer ?? value);
  const choices = state.choices.filter((choice) => choice.is_used);
  const values = choices
    .filter((choice) => choice.value !== null)
    .map((choice) => convertToNumber(choice.value));
  const total = values.reduce((sum, value) => sum + value, 0);
  const modulus = Number(
    source
      .match(/ways %= (7)|\) % (13)$/m)
      ?.slice(1)
      .join("") ?? 10 ** 9 + 7,
  );
  const expectedValues = {
    min: [Math.min(...values)],
    max: [Math.max(...values)],
    sum: [total, ((total % modulus) + modulus) % modulus],
    any: [Number(total > 0)],
    win_lose: [Number(total > 0)],
    formula: values,
  }[state.objective];
  const isConsistent =
    state.value === null
      ? choices.some((choice) => choice.value === null)
      : expectedValues?.some((value) => Object.is(value + 0, convertToNumber(state.value) + 0));
  assert.ok(isConsistent, `${source}\n${JSON.stringify(state)}`);
}

test("every supported function, method and statement has CPython's value", () => {
  const sources = ACCEPTED_SNIPPETS.map(convertToModel);
  checkAll(runCpython(sources), (expected, index) =>
    assertSameValue(sources[index], runStonetrace(sources[index], "solve"), expected),
  );
});

test("a construct whose value could differ from CPython's is refused", () => {
  checkAll(REFUSED_SNIPPETS.map(convertToModel), (source) =>
    assert.ok(runStonetrace(source, "solve").refusal, source),
  );
});

test("an operation on edge values has CPython's result and side effects, or is refused", () => {
  const random = createRandom(FUZZ_FACTOR);
  const createModel = (operation) => {
    const operands = Array.from({ length: 3 }, () => random.choose(EDGE_VALUES));
    return convertToModel(`a, b, c = ${operands.join(", ")}\n${operation.replace(/.*$/, "[$&, a]")}`);
  };
  const sources = Array.from({ length: 10 * FUZZ_FACTOR }, () => OPERATIONS.map(createModel)).flat();
  // CPython would not finish some of the refused ones, such as a power of two 64-bit integers.
  const accepted = sources
    .map((source) => ({ source, actual: runStonetrace(source, "solve") }))
    .filter(({ actual }) => !actual.refusal);
  assert.ok(accepted.length > sources.length / 5, `${accepted.length} of ${sources.length} are accepted`);
  checkAll(runCpython(accepted.map(({ source }) => source)), (expected, index) =>
    assertSameValue(accepted[index].source, accepted[index].actual, expected),
  );
});

test("a generated model has CPython's value and cache counts, by every method", (context) => {
  const random = createRandom(FUZZ_FACTOR);
  const sources = Array.from({ length: 300 * FUZZ_FACTOR }, () => generateModel(random));
  let acceptedCount = 0;
  checkAll(runCpython(sources), (expected, index) => {
    const source = sources[index];
    const solution = runStonetrace(source, "solve");
    if (solution.refusal && (expected.error || solution.refusal.includes("64 bits"))) return;
    assertSameValue(source, solution, expected);
    for (const method of ["plain", "memo", "table"]) {
      const trace = runStonetrace(source, "trace", "--method", method);
      assertSameValue(source, trace, expected);
      if (method !== "memo") continue;
      // An entry point that asks for several states is a state of the trace too.
      const entryCount = Number(trace.states[0].name.endsWith("(…)"));
      const counts = [trace.stats.memo_hits, trace.stats.states - entryCount];
      assert.deepEqual(
        counts,
        [expected.hits, expected.misses],
        `${source}\nhits and misses: ${counts}, ${JSON.stringify(expected)}`,
      );
      for (const state of trace.states.filter((state) => state.choices.length > 0)) {
        assertObjectiveGivesValue(source, state);
      }
    }
    acceptedCount += 1;
  });
  context.diagnostic(`${acceptedCount} of ${sources.length} models are accepted`);
  assert.ok(acceptedCount > 0.9 * sources.length, `${acceptedCount} of ${sources.length} are accepted`);
});

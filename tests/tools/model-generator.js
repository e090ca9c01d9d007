// Random model files, in the styles that people write. Each has an entry point `solve` with an example.

/** A seeded source of random choices. */
export function createRandom(seed) {
  let state = seed;
  const drawInteger = (min, max) => {
    state = (state * 48271) % 2147483647;
    return min + (state % (max - min + 1));
  };
  const choose = (items) => items[drawInteger(0, items.length - 1)];
  return { drawInteger, choose };
}

export const indent = (text) => text.replace(/^(?=.)/gm, "    ");

/** In a template, INT, LIST, ITER and TEST stand for expressions, and a suffix `_v` lets one read `v`. */
const EXPRESSIONS = {
  INT: [
    ...["+", "+", "-", "*", "&", "|", "^"].map((operator) => `(INT ${operator} INT)`),
    "(INT // (abs(INT) + 1))",
    "(INT % -3)",
    "(INT >> 1)",
    "(-INT)",
    "(~INT)",
    "(INT if TEST else INT)",
    "(INT or INT)",
    "(INT and INT)",
    "int(TEST)",
    "min(INT, INT)",
    "max(INT, INT, INT)",
    "max(INT, INT, *ITER)",
    "values[INT % len(values)]",
    "values[-1 - INT % len(values)]",
    "len(LIST)",
    "sum(ITER)",
    "sum(ITER, INT)",
    "min(ITER, default=INT)",
    "max(ITER, key=lambda v: INT_v, default=0)",
    "next((INT_v for v in ITER if TEST_v), INT)",
    "reduce(lambda total, v: total + INT_v, ITER, INT)",
    "bisect_left(LIST, INT)",
    "bisect_right(LIST, INT, key=lambda v: INT_v)",
    "Counter(ITER)[INT]",
    "{v: INT_v for v in ITER}.get(INT, 1)",
    "len({v % 3 for v in ITER})",
    "scale(INT)",
    "scale(factor=INT, value=INT)",
    "add_digits(INT)",
    "weigh(LIST, INT)",
  ],
  LIST: [
    "list(ITER)",
    "[INT, INT]",
    "[*ITER, INT]",
    "[INT_v for v in ITER]",
    "[v + w for v in ITER if TEST_v for w in range(2)]",
    "LIST[INT:INT]",
    "LIST[INT::-1]",
    "(LIST + LIST)",
    "sorted(ITER, reverse=TEST)",
    "sorted(ITER, key=lambda v: INT_v)",
  ],
  ITER: [
    "LIST",
    "range(INT % 4)",
    "range(3, INT % 4, -1)",
    "reversed(LIST)",
    "(INT_v for v in ITER)",
    "(INT_v for v in ITER if TEST_v)",
    "(v - w for v, w in zip(ITER, ITER))",
    "(v * w for v, w in enumerate(ITER))",
    "(w - v for v, w in pairwise(ITER))",
    "map(lambda v: INT_v, ITER)",
    "map(scale, ITER, ITER)",
    "filter(lambda v: TEST_v, ITER)",
    "filter(None, ITER)",
    "accumulate(ITER)",
    "accumulate(ITER, max, initial=INT)",
    "chain(ITER, ITER)",
  ],
  TEST: [
    "(INT < INT)",
    "(INT == INT)",
    "(INT <= INT != INT)",
    "(not INT)",
    "(TEST and TEST)",
    "(TEST or TEST)",
    "(INT in ITER)",
    "(INT not in ITER)",
    "(LIST < LIST)",
    "any(TEST_v for v in ITER)",
    "all(ITER)",
  ],
};

const HELPERS = `
def scale(value, factor=2):
    return value * factor % 7

def add_digits(number):
    number, total = abs(number), 0
    while number:
        number, digit = divmod(number, 10)
        total += digit
    return total

def weigh(items, bias):
    total = 0
    def add_item(item, offset=bias):
        nonlocal total
        total += item - offset
    if len(items) > 1:
        total = weigh(items[2:], bias + 1)
    for item in items[:2]:
        add_item(item)
    return total % 11
`;

function generateExpression(random, type, depth, variables) {
  if (depth <= 0 && type === "INT") {
    return random.choose([...variables, ...variables, `(${random.drawInteger(-3, 9)})`]);
  }
  const leaves = {
    LIST: ["list(values)", "[INT]", "[]"],
    ITER: ["values", "range(3)"],
    TEST: ["(INT < INT)"],
  };
  const template = random.choose(depth > 0 ? EXPRESSIONS[type] : leaves[type]);
  return template.replace(/\b(INT|LIST|ITER|TEST)(_v)?\b/g, (_, operandType, suffix) =>
    generateExpression(
      random,
      operandType,
      depth - random.drawInteger(1, 2),
      suffix ? [...variables, "v", "v"] : variables,
    ),
  );
}

/** The choices of a state are the items `k` of `moves` that pass `guard`. A choice needs `next`, and any `second`. */
const STATE_SPACES = [
  {
    state: "i",
    start: "0",
    base: "i >= len(values)",
    moves: "range(1, 4)",
    guard: "i + k <= len(values)",
    next: "i + k",
  },
  { state: "i", start: "target", base: "i == 0", moves: "values", guard: "0 < k <= i", next: "i - k" },
  {
    state: "i",
    start: "0",
    base: "i == len(values)",
    moves: "range(i, len(values))",
    guard: "values[k] >= values[i]",
    next: "k + 1",
  },
  {
    state: "i, j",
    start: "0, target",
    base: "i == len(values)",
    moves: "(0, 1)",
    guard: "k * values[i] <= j",
    next: "i + 1, j - k * values[i]",
  },
  {
    state: "i, j",
    start: "0, len(values) - 1",
    base: "i > j",
    moves: "[0, 1]",
    guard: "i <= j",
    next: "i + k, j - 1 + k",
  },
  {
    state: "i, j",
    start: "2, 2",
    base: "not i and not j",
    moves: "range(2)",
    guard: "(j if k else i) > 0",
    next: "i - (1 - k), j - k",
  },
  {
    state: "i, j",
    start: "0, True",
    base: "i >= len(values)",
    moves: "range(2)",
    guard: "j or k",
    next: "i + 1, k == 1",
  },
  {
    state: "i",
    start: "0",
    base: "i.bit_count() == 3",
    moves: "range(4)",
    guard: "not i >> k & 1",
    next: "i | 1 << k",
  },
  {
    state: "i, rest",
    start: "0, tuple(values[:4])",
    base: "not rest",
    moves: "range(len(rest))",
    guard: "k < 2",
    next: "i + 1, rest[:k] + rest[k + 1:]",
  },
  {
    state: "i, text",
    start: "0, 'abab'",
    base: "text == ''",
    moves: "range(1, 3)",
    guard: "len(text) >= k",
    next: "i + k, text[k:]",
  },
  {
    state: "i, used",
    start: "0, frozenset()",
    base: "i == 3",
    moves: "sorted(set(values))",
    guard: "k not in used",
    next: "i + 1, used | {k}",
  },
  {
    state: "i, j",
    start: "0, len(values) - 1",
    base: "i == j",
    moves: "range(i, j)",
    guard: "k < j",
    next: "i, k",
    second: "k + 1, j",
  },
];

/** Each is the code after the base case. BEST is `min` or `max`, and BEATS and WORST agree with it. */
const NUMERIC_BODIES = [
  "return BEST((COST + CALL for k in MOVES if GUARD), default=WORST)",
  "return BEST(COST + CALL for k in MOVES if GUARD)",
  "return 1 + BEST([CALL for k in MOVES if GUARD] + [WORST])",
  "return max([COST - CALL for k in MOVES if GUARD] or [0])",
  "best = WORST\nfor k in MOVES:\n    if GUARD:\n        best = BEST(best, CALL + COST)\nreturn best",
  "best = WORST\nfor k in MOVES:\n    if not (GUARD):\n        continue\n    value = COST + CALL\n    if value BEATS best:\n        best = value\nreturn best",
  "best = None\nfor k in MOVES:\n    if GUARD:\n        value = CALL + COST\n        if best is None or value BEATS= best:\n            best = value\nreturn 0 if best is None else best",
  "best = WORST\nfor k in MOVES:\n    if GUARD and (result := CALL) != WORST and result + 1 BEATS best:\n        best = result + 1\nreturn best",
  "best = WORST\nfor k in MOVES:\n    if GUARD and CALL != WORST:\n        best = BEST(best, CALL + COST)\nreturn best",
  "k = list(MOVES)[0]\nskip = CALL if GUARD else 0\nk = list(MOVES)[-1]\ntake = COST + CALL if GUARD else 0\nreturn BEST(skip, take)",
  "options = [0]\nfor k in MOVES:\n    if GUARD:\n        options.append(COST + CALL)\nreturn BEST(options)",
  "moves, best = deque(MOVES), 0\nwhile moves:\n    k = moves.popleft()\n    if not (GUARD):\n        break\n    best = BEST(COST + CALL, best)\nreturn best",
  "def evaluate(k):\n    return COST + CALL\nreturn BEST((evaluate(k) for k in MOVES if GUARD), default=0)",
  "scores = {k: CALL + COST for k in MOVES if GUARD}\nreturn BEST(scores.values(), default=0)",
  "scores = []\nfor k in MOVES:\n    if GUARD:\n        heappush(scores, CALL + COST)\nreturn scores[0] if scores else 0",
  "best = 0\nfor k, value in ((k, CALL) for k in MOVES if GUARD):\n    best = BEST(best, value + COST)\nreturn best",
  "results = [CALL + COST for k in MOVES if GUARD] or [0]\nreturn max(results) if i % 2 else min(results)",
  "return sum(CALL for k in MOVES if GUARD)",
  "return sum(COST * CALL for k in MOVES if GUARD) % 13",
  "ways = 0\nfor k in MOVES:\n    if GUARD:\n        ways = (ways + CALL) % (10**9 + 7)\nreturn ways",
  "ways = 0\nfor k in MOVES:\n    if GUARD:\n        ways += CALL * COST\n        ways %= 7\nreturn ways",
  "return sum((COST + CALL) / 3 for k in MOVES if GUARD)",
];

const BOOLEAN_BODIES = [
  "for k in MOVES:\n    if GUARD and not CALL:\n        return True\nreturn False",
  "return any(not CALL for k in MOVES if GUARD)",
  "return any(GUARD and CALL for k in MOVES)",
  "return not all(CALL for k in MOVES if GUARD)",
  "return False in (CALL for k in MOVES if GUARD)",
  "found = False\nfor k in MOVES:\n    if GUARD:\n        found = found or (COST > 0 and CALL)\nreturn found",
  "found = False\nfor k in MOVES:\n    if GUARD:\n        found |= CALL\nreturn found",
];

const RESULTS = [
  "return FIRST",
  "return FIRST",
  "answer = FIRST\nreturn -1 if answer in (inf, -inf) else answer",
  "return max(dp(start) for start in range(3))",
  "return [FIRST, len(values)]",
];

const IMPORTS = `from bisect import bisect_left, bisect_right
from collections import Counter, deque
from functools import cache, lru_cache, reduce
from heapq import heappush
from itertools import accumulate, chain, pairwise
from math import inf
`;

/** Each puts the memoised function and the code that calls it into a file. */
const LAYOUTS = [
  ({ parameters, memoised, result }) =>
    `${IMPORTS}${HELPERS}\ndef solve(${parameters}):\n${indent(`${memoised}\n${result}`)}\n`,
  ({ parameters, memoised, result }) =>
    `class Solution:\n    def solve(self, ${parameters}):\n${indent(indent(`${HELPERS}\n${memoised}\n${result}`))}\n`,
  ({ parameters, memoised, result }) => {
    const convertNames = (code) =>
      code.replace(/(?<!def |\.)\b(dp|values|target)\b/g, "self.$1").replace("def dp(", "def dp(self, ");
    const entry = `self.values, self.target = values, target\n${convertNames(result)}`;
    return `${HELPERS}\nclass Solution:\n${indent(`${convertNames(memoised)}\ndef solve(self, ${parameters}):\n${indent(entry)}`)}\n`;
  },
  ({ parameters, memoised, result }) =>
    `${IMPORTS}${HELPERS}\n${parameters.replace(", target", "\ntarget")}\n${memoised}\ndef solve():\n${indent(result)}\n\nif __name__ == "__main__":\n    print(solve())\n`,
];

export function generateModel(random) {
  const space = random.choose(STATE_SPACES);
  const isBoolean = random.drawInteger(0, 3) === 0;
  const [best, beats, worst] = random.choose([
    ["min", "<", "inf"],
    ["max", ">", "-inf"],
  ]);
  const replacements = {
    BEST: () => best,
    BEATS: () => beats,
    WORST: () => worst,
    MOVES: () => space.moves,
    GUARD: () => `(${space.guard})`,
    CALL: () =>
      space.second
        ? `(dp(${space.next}) ${isBoolean ? "and" : "+"} dp(${space.second}))`
        : `dp(${space.next})`,
    FIRST: () => `dp(${space.start})`,
    COST: () => generateExpression(random, "INT", random.drawInteger(0, 5), ["i", "k", "target"]),
  };
  const expand = (template) => template.replace(/\b[A-Z]{4,}\b/g, (name) => replacements[name]());
  const baseValue = generateExpression(random, isBoolean ? "TEST" : "INT", random.drawInteger(0, 3), [
    "i",
    "target",
  ]);
  const body = `if ${space.base}:\n    return ${baseValue}\n${expand(random.choose(isBoolean ? BOOLEAN_BODIES : NUMERIC_BODIES))}`;
  const decorator = random.choose(["@cache", "@lru_cache(None)"]);
  const values = Array.from({ length: random.drawInteger(2, 6) }, () => random.drawInteger(1, 5));
  const results = RESULTS.filter((result) => space.state === "i" || !result.includes("start"));
  return random.choose(LAYOUTS)({
    parameters: `values=[${values.join(", ")}], target=${random.drawInteger(0, 7)}`,
    memoised: `${decorator}\ndef dp(${space.state}):\n${indent(body)}`,
    result: expand(random.choose(results)),
  });
}

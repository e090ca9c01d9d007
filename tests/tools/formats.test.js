import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { explain, games, row, run, stonetrace } from "./support.js";

const layOut = (file) => JSON.parse(run("dot", ["-Tjson", file]));

for (const game of games) {
  test(`Graphviz finds the trace in the DOT files: ${game}`, () => {
    const report = explain(row(10), "--game", game);
    const { stats } = JSON.parse(readFileSync(join(report, "trace.json")));
    const [tree, graph] = ["tree.dot", "graph.dot"].map((name) => layOut(join(report, name)));
    assert.deepEqual([tree.objects.length, tree.edges.length], [stats.calls, stats.calls - 1]);
    assert.deepEqual([graph.objects.length, graph.edges.length], [stats.states, stats.calls - 1]);
  });

  test(`Graphviz lays out the largest unfolded files, and folded ones: ${game}`, () => {
    for (const piles of [20, 24, 100]) {
      const report = explain(row(piles), "--game", game);
      for (const name of ["tree.dot", "graph.dot"]) {
        const { objects } = layOut(join(report, name));
        assert.ok(
          objects.length > 5 && objects.length <= 400,
          `${name} of ${piles} piles has ${objects.length} nodes`,
        );
      }
    }
  });
}

test("Graphviz draws a title as it was typed", () => {
  const title = 'a "b" \\N \\ &amp; <i>{c}';
  const drawn = layOut(join(explain("--title", title), "tree.dot"))._ldraw_.find((step) => step.op === "T");
  assert.equal(drawn.text, `${title}: the call tree`);
});

test("trace.json satisfies its schema, and a damaged one does not", () => {
  const check =
    "import json,sys,jsonschema; jsonschema.validate(*[json.load(open(p)) for p in sys.argv[1:]])";
  for (const method of ["plain", "memo", "table"]) {
    const report = explain(row(8), "--method", method);
    const [trace, schema] = [join(report, "trace.json"), join(report, "schema.json")];
    writeFileSync(schema, stonetrace("trace", "--schema"));
    run("python3", ["-c", check, trace, schema]);
    writeFileSync(trace, readFileSync(trace, "utf8").replace('"offer"', '"other"'));
    assert.throws(() => run("python3", ["-c", check, trace, schema]), /ValidationError/);
  }
});

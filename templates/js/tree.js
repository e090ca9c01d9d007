import { countBelow } from "./calls.js";
import { createCamera } from "./camera.js";
import { all, marked, part, shape } from "./dom.js";
import { layOutTree } from "./tree-layout.js";
import { counted, digitWidth } from "./words.js";

/** @import {Moment, ShownRun} from "./calls.js" */
/** @import {Folds, TreeNode} from "./tree-layout.js" */

const LEVEL_HEIGHT = 96;

/**
 * The calls so far, as a tree that pans, zooms and folds.
 * @param {HTMLElement} widget
 */
export function createTree(widget) {
  const box = part(widget, "tree");
  const scene = shape("g", {});
  const picture = shape("svg", { role: "img" }, scene);
  box.append(picture);
  const camera = createCamera(box, scene);
  /** @type {Folds} */
  const folds = { toggled: new Map(), unabridged: new Set(), isInverted: false };
  let shown = /** @type {Moment | null} */ (null);
  let { pitch, valuesFrom } = { pitch: 0, valuesFrom: 1 };

  /**
   * @param {Moment} view
   * @param {boolean} follows whether to bring the current call into sight
   */
  const draw = (view, follows) => {
    const { run, step } = view;
    if (shown?.run !== run) {
      folds.toggled.clear();
      folds.unabridged.clear();
      ({ pitch, valuesFrom } = measure(run));
    }
    shown = view;
    const { nodes, path, isWhole, columns, levels } = layOutTree(view, folds);
    const centre = (/** @type {TreeNode} */ node) => ({
      x: (node.x + 0.5) * pitch,
      y: 30 + node.level * LEVEL_HEIGHT,
    });
    const begun = (/** @type {TreeNode} */ node) => run.calls.began[node.call] < step || node.level === 0;
    const links = nodes.flatMap((parent) =>
      parent.children.filter(begun).map((child) => {
        const [from, to] = [centre(parent), centre(child)];
        const [start, end] = [from.y + 20, to.y - 40];
        const d = `M${from.x} ${start}C${from.x} ${end} ${to.x} ${start} ${to.x} ${end}v20`;
        return shape("path", { d, class: path.includes(child.call) && !child.more ? "link taken" : "link" });
      }),
    );
    scene.replaceChildren(
      ...links,
      ...nodes.filter(begun).map((node) => drawNode(view, node, centre(node), pitch)),
    );
    all(widget, '[data-action="fold"]')[0].textContent = isWhole !== folds.isInverted ? "Fold" : "Unfold";
    const above = run.calls.depth[nodes[0].call];
    const name = run.isTable ? "This cell and those it reads" : "Call tree";
    part(widget, "tree-name").textContent = above > 0 ? `${name}, ${counted(above, "level")} down` : name;
    const route = path.toReversed().map((at) => run.label(at).name);
    picture.setAttribute("aria-label", `${name}. The way to the current call: ${route.join(", ")}`);
    const onPath = nodes.filter((node) => path.includes(node.call) && !node.more);
    // Its siblings, and the call that a memo hit repeats, matter more than the calls far above it.
    const siblings = onPath.at(-2)?.children.filter(begun) ?? [];
    const solved = view.kind === "hit" && !view.predicts ? run.label(view.call).state : -1;
    const twin = nodes.filter(
      ({ call, more }) => !more && call < view.call && run.label(call).state === solved,
    );
    const wanted = [
      ...onPath.slice(0, -2),
      ...siblings,
      ...onPath.slice(-2, -1),
      ...twin.slice(0, 1),
      ...onPath.slice(-1),
    ];
    const height = (isWhole ? levels : Math.max(levels, 2)) * LEVEL_HEIGHT - 24;
    camera.show(
      { width: columns * pitch + 12, height, valuesFrom },
      wanted.map((node) => ({ ...centre(node), width: getNodeWidth(run, node.call, pitch) })),
      follows,
    );
  };

  box.addEventListener("click", (event) => {
    const [opened, shut, abridged] = ["opens", "shuts", "unabridges"].map((name) => marked(event, name));
    if (!shown || Math.max(opened, shut, abridged) < 0) return;
    event.stopPropagation();
    if (abridged >= 0) folds.unabridged.add(abridged);
    else folds.toggled.set(Math.max(opened, shut), opened >= 0);
    draw(shown, false);
  });

  return {
    camera,
    /** @param {Moment} view */
    draw(view) {
      // Stepping into a call that the reader has shut opens it again.
      for (const call of view.run.stack(view.call, 40).slice(1)) folds.toggled.delete(call);
      draw(view, true);
    },
    invertFolds() {
      folds.isInverted = !folds.isInverted;
      folds.toggled.clear();
      camera.release();
      if (shown) draw(shown, true);
    },
  };
}

/**
 * The width of a column, and the least scale at which a box holds its value in legible type.
 * @param {ShownRun} run
 */
function measure(run) {
  let [names, values] = [44, 0];
  for (const call of run.distinctCalls()) {
    const { name, value, taken } = run.label(call);
    // A move's label starts at the middle of its column, and may reach the middle of the next.
    [names, values] = [
      Math.max(names, name.length * 7, taken.length * 7 - 16),
      Math.max(values, value.length * digitWidth(15)),
    ];
  }
  const pitch = Math.max(names, values) + 26;
  return { pitch, valuesFrom: Math.max(0.38, (0.77 * values) / (pitch - 16)) };
}

/**
 * A root has no siblings, so the name of a model's entry point may be wider than `pitch`.
 * @param {ShownRun} run
 * @param {number} call
 * @param {number} pitch
 */
const getNodeWidth = (run, call, pitch) =>
  run.calls.caller[call] < 0 ? Math.max(pitch, run.label(call).name.length * 7 + 26) : pitch;

/**
 * @param {Moment} view
 * @param {TreeNode} node
 * @param {{x: number, y: number}} centre
 * @param {number} pitch
 */
function drawNode({ run, step, frame: current }, { call, more, isOpen, level }, { x, y }, pitch) {
  const { calls } = run;
  const [caller, outcome] = [calls.caller[call], run.outcome(call, step)];
  const group = shape("g", { transform: `translate(${x} ${y})` });
  const nodeWidth = getNodeWidth(run, call, pitch);
  const frame = shape("rect", { x: 5 - nodeWidth / 2, y: -20, width: nodeWidth - 10, height: 40 });
  if (more) {
    group.append(
      shape(
        "g",
        { class: "call more", "data-unabridges": caller },
        frame,
        shape("text", { y: 4 }, `${more} more`),
      ),
    );
    return group;
  }
  const { name, value, mark, taken, side = "", state } = run.label(call);
  const look = `call ${outcome} ${outcome === "open" ? "" : mark}${call === current && step > 0 ? " current" : ""}`;
  const texts = [
    shape("text", { y: -4 }, name),
    shape("text", { y: 13, class: "value" }, outcome === "open" ? "?" : value),
  ];
  group.append(shape("g", { class: look, "data-state": state, "data-call": call }, frame, ...texts));
  if (level > 0 && taken) {
    group.append(shape("text", { x: 5, y: -26, class: `move ${side}` }, taken));
  }
  const below = Math.min(calls.end[call], countBelow(calls.began, step)) - call - 1;
  if (below > 0) {
    const label = isOpen ? "−" : counted(below, "call");
    const width = 9 + label.length * 6.8;
    const handle = [
      shape("rect", { x: -width / 2, y: 19, width, height: 16 }),
      shape("text", { y: 31.5 }, label),
    ];
    group.append(shape("g", { class: "fold", [isOpen ? "data-shuts" : "data-opens"]: call }, ...handle));
  }
  return group;
}

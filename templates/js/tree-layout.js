/** @import {Moment} from "./calls.js" */

/**
 * A call in the picture, or a stand-in for `more` siblings that are left out.
 * @typedef {{call: number, more: number, isOpen: boolean, level: number, x: number, children: TreeNode[]}} TreeNode
 */

/**
 * What the reader has changed: calls opened or shut, calls with all their moves shown, and whether
 * every call starts the other way round.
 * @typedef {{toggled: Map<number, boolean>, unabridged: Set<number>, isInverted: boolean}} Folds
 */

/** A run this small is laid out whole, so that nothing moves as it grows. */
const WHOLE_UP_TO = 40;
const LEVELS_ABOVE = 4;
const SIBLINGS = 3;
const MOST_NODES = 400;

/**
 * Chooses the calls to draw and places them, in units of one column and one level.
 * @param {Moment} view
 * @param {Folds} folds
 */
export function layOutTree({ run, step, call }, { toggled, unabridged, isInverted }) {
  const isWhole = run.calls.caller.length <= WHOLE_UP_TO && !run.isTable;
  const path = run.stack(call, isWhole ? WHOLE_UP_TO : LEVELS_ABOVE + 1);
  /** @type {TreeNode[]} */
  const nodes = [];
  /** @type {number[]} The next free column at each level. */
  const free = [];

  /**
   * @param {TreeNode} node
   * @param {number} by
   */
  const shift = (node, by) => {
    node.x += by;
    free[node.level] = Math.max(free[node.level], node.x + 1);
    for (const child of node.children) shift(child, by);
  };

  /**
   * @param {number} at
   * @param {number} level
   * @param {number} more
   * @returns {TreeNode}
   */
  const place = (at, level, more = 0) => {
    const isOnPath = path.includes(at) && at !== call;
    const isWanted = toggled.get(at) ?? (isOnPath || isWhole !== isInverted || at === call);
    const isOpen = !more && isWanted && (isOnPath || nodes.length < MOST_NODES);
    /** @type {TreeNode} */
    const node = { call: at, more, isOpen, level, x: free[level] ?? 0, children: [] };
    nodes.push(node);
    const calls = isOpen ? run.children(at).filter((child) => isWhole || run.calls.began[child] < step) : [];
    const skipped =
      isWhole || unabridged.has(at) || calls.length <= SIBLINGS + 1 ? 0 : calls.length - SIBLINGS;
    if (skipped) node.children.push(place(calls[0], level + 1, skipped));
    for (const child of calls.slice(skipped)) node.children.push(place(child, level + 1));
    if (calls.length > 0) {
      // A large run shows the latest moves only, so its stack hangs straight down their right side.
      const [first, last] = [node.children[0].x, node.children[node.children.length - 1].x];
      const middle = isWhole ? (first + last) / 2 : last;
      if (middle < node.x) for (const child of node.children) shift(child, node.x - middle);
      node.x = Math.max(node.x, middle);
    }
    free[level] = node.x + 1;
    return node;
  };

  place(path[path.length - 1], 0);
  return { nodes, path, isWhole, columns: Math.max(...free), levels: free.length };
}

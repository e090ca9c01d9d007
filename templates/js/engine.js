import { inflate } from "./packed.js";

/**
 * @typedef {{settings: string, surprise?: number, file?: string, challenge?: boolean}} Query
 *
 * @typedef {object} Reply
 * @property {string} [form] with any fault beside its field
 * @property {string} [settings]
 * @property {number[]} [piles]
 * @property {boolean} [negativePiles]
 * @property {import("./shown-lesson.js").Written} [article]
 * @property {{standing: string, beside: string, is_solved: boolean}} [challenge]
 * @property {string} [file]
 * @property {string} [failure]
 * @property {boolean} [isTooSlow]
 */

const LIMIT_MS = 10_000;
/** Work that is no longer wanted may finish within this time, which is quicker than starting a new worker. */
const GRACE_MS = 200;

/** @param {string} packed */
export const compileEngine = async (packed) => WebAssembly.compile(await inflate(packed).arrayBuffer());

/** The engine in a worker of its own. It answers the latest question only. */
export class Engine {
  /**
   * @param {Promise<WebAssembly.Module>} module
   * @param {string} script the worker's
   */
  constructor(module, script) {
    this.module = module;
    this.address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    /** @type {Worker | null} */
    this.worker = null;
    this.asked = 0;
    /** @type {Promise<Reply | null>} */
    this.latest = Promise.resolve(null);
    this.hurry = () => {};
  }

  /**
   * @param {Query} question
   * @returns {Promise<Reply | null>} null if its work was dropped for a later question
   */
  ask(question) {
    const turn = ++this.asked;
    this.hurry();
    const run = async () => {
      const module = await this.module;
      return turn === this.asked ? this.run(module, question) : null;
    };
    this.latest = this.latest.then(run).catch((error) => ({ failure: String(error) }));
    return this.latest;
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {Query} question
   * @returns {Promise<Reply | null>}
   */
  run(module, question) {
    this.worker ??= new Worker(this.address);
    const { worker } = this;
    const began = performance.now();
    return new Promise((resolve) => {
      /** @param {Reply | null} reply */
      const finish = (reply) => {
        clearTimeout(timer);
        this.hurry = () => {};
        resolve(reply);
      };
      /** @param {Reply | null} reply */
      const abandon = (reply) => {
        worker.terminate();
        this.worker = null;
        finish(reply);
      };
      let timer = setTimeout(() => abandon({ isTooSlow: true }), LIMIT_MS);
      this.hurry = () => {
        clearTimeout(timer);
        timer = setTimeout(() => abandon(null), began + GRACE_MS - performance.now());
      };
      worker.onmessage = ({ data }) => finish(data);
      worker.onerror = ({ message }) => abandon({ failure: message });
      worker.postMessage({ module, question });
    });
  }
}

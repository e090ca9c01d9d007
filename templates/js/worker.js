/** @typedef {{memory: WebAssembly.Memory, buffer: (length: number) => number, answer: () => number}} Exports */

/**
 * A library that the engine links to asks for browser functions which the engine never calls.
 * @param {WebAssembly.Module} module
 */
function unusedImports(module) {
  /** @type {Record<string, Record<string, () => void>>} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] ??= {};
    imports[from][name] = () => {
      throw new Error(`the engine called ${name}`);
    };
  }
  return imports;
}

/** Runs in a worker. Each message is the engine and a question, and gets one answer. */
export function serve() {
  /** @type {Promise<WebAssembly.Instance> | undefined} */
  let instance;
  addEventListener("message", async ({ data: { module, question } }) => {
    try {
      instance ??= WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (module), unusedImports(module));
      const { memory, buffer, answer } = /** @type {Exports} */ (
        /** @type {unknown} */ ((await instance).exports)
      );
      /** @param {number} length */
      const bytes = (length) => {
        // Memory may move as it grows, so it is looked up afterwards.
        const start = buffer(length) >>> 0;
        return new Uint8Array(memory.buffer, start, length);
      };
      const asked = new TextEncoder().encode(JSON.stringify(question));
      bytes(asked.length).set(asked);
      postMessage(JSON.parse(new TextDecoder().decode(bytes(answer()))));
    } catch (error) {
      instance = undefined;
      postMessage({ failure: String(error) });
    }
  });
}

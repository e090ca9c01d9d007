/** Safari throws if the history changes more than 100 times in 30 seconds. */
const MIN_WRITE_INTERVAL_MS = 350;

/**
 * Updates the current history entry. `schedule` writes as soon as the rate limit allows, and `flush` writes at once.
 * @param {() => string} getHash
 * @param {() => unknown} getState
 */
export function createHistoryWriter(getHash, getState = () => null) {
  let timer = 0;
  let lastWriteTime = -MIN_WRITE_INTERVAL_MS;
  const cancel = () => {
    clearTimeout(timer);
    timer = 0;
  };
  const flush = () => {
    cancel();
    const [hash, state] = [getHash(), getState()];
    if (location.hash === hash && JSON.stringify(history.state) === JSON.stringify(state)) return;
    lastWriteTime = performance.now();
    history.replaceState(state, "", hash || location.href);
  };
  // A late write would overwrite the entry that the reader has moved to.
  addEventListener("popstate", cancel);
  const schedule = () => {
    timer ||= setTimeout(flush, lastWriteTime + MIN_WRITE_INTERVAL_MS - performance.now());
  };
  return { schedule, flush };
}

// Keeps a phone from locking, which would stop the sound, while someone listens without touching it.

const LINGER_SECONDS = 60;

let held = null;
let until = 0;
let timer;

/** Hold the screen on for `seconds`, and a little longer. Plain HTTP and some browsers cannot. */
export function stayAwake(seconds = 0) {
  const mine = (held ??= navigator.wakeLock?.request("screen").then(
    // The browser also lets go by itself when the tab is hidden.
    (lock) => Object.assign(lock, { onrelease: () => held === mine && (held = null) }),
    () => (held = null),
  ));
  until = Math.max(until, performance.now() + (seconds + LINGER_SECONDS) * 1000);
  clearTimeout(timer);
  timer = setTimeout(async () => (await held)?.release(), until - performance.now());
}

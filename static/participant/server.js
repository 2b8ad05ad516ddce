// Requests that go on trying until the server itself has replied. Every call is safe to repeat.

import { token } from "./device.js";
import { settings } from "./settings.js";
import { report } from "./status.js";
import { Stream } from "./stream.js";

const SLOW_MS = 4000;
const TIMEOUT_MS = 10_000;
const LONGEST_PAUSE_MS = 5000;

/** The server said no, and will say so again. */
export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

class Busy extends Error {}

export function request(method, path, body, trouble = "offline") {
  const headers = { "content-type": "application/json" };
  if (token()) headers.authorization = `Bearer ${token()}`;
  const attempt = async (signal, tell) => {
    const slow = setTimeout(tell, SLOW_MS);
    try {
      const sent = { method, headers, signal, body: body && JSON.stringify(body) };
      const response = await accepted(await fetch(`${settings.root}/api/${path}`, sent));
      return response.status === 204 ? null : await response.json();
    } finally {
      clearTimeout(slow);
    }
  };
  return persist(attempt, () => trouble);
}

/** Fetch a clip's bytes, or learn that it is a Stream. A slow line may take as long as it needs, if bytes keep coming. */
export function download(url, cancelled, isAwaited) {
  const attempt = async (signal, tell, stillAlive) => {
    const response = await accepted(await fetch(url, { signal, cache: settings.booth ? "no-store" : "default" }));
    const type = response.headers.get("content-type");
    if (!type?.startsWith("audio/")) throw new Error("Not from our server");
    const reader = response.body.getReader();
    const seconds = response.headers.get("x-streamed-seconds");
    if (seconds) return (reader.cancel().catch(() => {}), new Stream(url, type, Number(seconds)));
    const chunks = [];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      stillAlive();
    }
    const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
    chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
    return bytes.buffer;
  };
  return persist(attempt, () => (isAwaited() ? "offline" : null), cancelled);
}

async function accepted(response) {
  if (response.ok) return response;
  if (response.status === 429) throw new Busy();
  // A proxy's or a captive portal's page is not JSON with a code, and so is tried again.
  const failure = await response.json();
  throw response.status < 500 && response.status !== 408 && failure.code ? new Refusal(failure) : new Error();
}

async function persist(attempt, trouble, cancelled) {
  const cause = Symbol();
  try {
    for (let tries = 0; ; tries++) {
      if (cancelled?.aborted) throw new Error("No longer wanted");
      const controller = new AbortController();
      const abort = () => controller.abort();
      let timer;
      const stillAlive = () => {
        clearTimeout(timer);
        timer = setTimeout(abort, TIMEOUT_MS * Math.min(1 + tries / 2, 3));
      };
      stillAlive();
      cancelled?.addEventListener("abort", abort);
      try {
        return await attempt(controller.signal, () => report(cause, trouble()), stillAlive);
      } catch (error) {
        if (error instanceof Refusal || cancelled?.aborted) throw error;
        if (error instanceof Busy) report(cause, "busy");
        else if (tries > 0) report(cause, trouble());
      } finally {
        clearTimeout(timer);
        cancelled?.removeEventListener("abort", abort);
      }
      await pause(tries);
    }
  } finally {
    report(cause, null);
  }
}

/** Random, so that a crowd does not return to a restarted server all at once. */
function pause(tries) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      removeEventListener("online", end);
      resolve();
    };
    const timer = setTimeout(end, Math.min(250 * 2 ** tries, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2));
    addEventListener("online", end);
  });
}

// Answers stay on the device until the server has replied to them, and leave in order.

import { recall, remember } from "./device.js";
import { sleep } from "../dom.js";
import { Refusal, request } from "./server.js";

// The sound card's clock may run a little ahead of the server's.
const EARLY_TRIES = 4;
const EARLY_PAUSE_MS = 500;

let last = Promise.resolve();

export function send(path, body) {
  remember("outbox", { ...recall("outbox"), [path]: body });
  return enqueue(path, body);
}

/** Send what an earlier page left behind. The step fetched afterwards is the truth, whatever was refused. */
export async function sendLeftovers() {
  const letters = Object.entries(recall("outbox") ?? {});
  await Promise.allSettled(letters.map(([path, body]) => enqueue(path, body)));
}

function enqueue(path, body) {
  const delivered = last.then(() => deliver(path, body)).finally(() => drop(path));
  last = delivered.catch(() => {});
  return delivered;
}

async function deliver(path, body) {
  for (let tries = 1; ; tries++) {
    try {
      return await request("PUT", path, body, "offline_answer");
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "too_early") || tries === EARLY_TRIES) throw error;
      await sleep(EARLY_PAUSE_MS);
    }
  }
}

function drop(path) {
  const { [path]: _, ...rest } = recall("outbox") ?? {};
  remember("outbox", Object.keys(rest).length ? rest : null);
}

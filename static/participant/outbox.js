// Answers, reports and withdrawals stay on the device until the server has replied to them, and leave in order.

import { sleep } from "../dom.js";
import { recall, remember } from "./device.js";
import { Refusal, request } from "./server.js";

// The page has seen to the listening, so "too early" only means that a clock runs ahead or was set back.
const EARLY_TRIES = 120;
const EARLY_PAUSE_MS = 500;

export const WITHDRAWAL = "participant";
export const GIVING_UP = "participant/give-up";
const METHODS = { [WITHDRAWAL]: "DELETE", [GIVING_UP]: "POST" };

let last = Promise.resolve();

export function send(path, body = {}) {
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
      return await request(METHODS[path] ?? "PUT", path, body, path === WITHDRAWAL ? "offline_withdrawal" : "offline_answer");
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

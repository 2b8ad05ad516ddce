// Telling the participant what is going on.

import { byId } from "../dom.js";
import { say } from "./settings.js";

const NOTE_MS = 7000;
const MOST_URGENT_FIRST = ["offline_withdrawal", "offline_answer", "offline", "busy", "refused", "moved_on"];
const causes = new Map();

/** Show a status on behalf of `cause` until it is called again with null. */
export function report(cause, status) {
  if (status) causes.set(cause, status);
  else causes.delete(cause);
  const shown = MOST_URGENT_FIRST.find((each) => [...causes.values()].includes(each));
  const text = shown ? say(`status.${shown}`) : "";
  if (byId("status").textContent !== text) byId("status").textContent = text;
}

export function note(status) {
  const cause = Symbol();
  report(cause, status);
  setTimeout(report, NOTE_MS, cause, null);
}

/** `state` is "saving", "saved" or null. */
export function showSaving(state) {
  byId("saving").dataset.state = state ?? "";
  byId("saving").textContent = state ? say(`status.${state}`) : "";
}

export function announce(text) {
  byId("announcer").textContent = text;
}

// A participant's way through the study: show a step, send its answer, show the next.

import { forget, leavePage, link, openChannel, remember, token } from "./device.js";
import { write } from "../dom.js";
import { showFrame } from "./frame.js";
import { send, sendLeftovers } from "./outbox.js";
import { Refusal, request } from "./server.js";
import { say, settings } from "./settings.js";
import { leaveStage, openStage } from "./stage.js";
import { note, showSaving } from "./status.js";
import { showWayOut } from "./way-out.js";

const AWAY_MS = 5 * 60_000;

let latest = null;
let tabs = null;
let hiddenAt = null;

export function startRun() {
  // Two tabs would play over each other, so the newest takes the run.
  tabs = openChannel();
  tabs.onmessage = ({ data }) => (data === "forgotten" ? leavePage() : yieldToOtherTab());
  document.addEventListener("visibilitychange", catchUpAfterAbsence);
  drive();
}

export function startOver() {
  forget();
  tabs?.postMessage("forgotten");
  leavePage();
}

/** Go on from the step that `fetchStep` gives, abandoning whatever was under way. */
export async function drive(fetchStep = resume) {
  const mine = (latest = Symbol());
  tabs.postMessage("taken");
  leaveStage();
  try {
    let step = await fetchStep();
    while (latest === mine) {
      step = await present(step)
        .then((answer) => submit(step, answer))
        .catch((error) => (latest === mine ? recover(error) : null));
    }
  } catch (error) {
    if (latest === mine) halt(error, "halt.title_under_way");
  }
}

export function halt(error, title = "halt.title") {
  if (!(error instanceof Refusal)) console.error(error);
  const page = openStage("halt");
  write(page.part("title"), say(title));
  write(page.part("text"), say(`halt.${error.code}` in settings.words ? `halt.${error.code}` : "halt.error"));
  write(page.part("contact"), settings.contact && say("page.contact", settings));
  page.part("returning").hidden = Boolean(token()) || !["paused", "full", "missing_id", "not_invited"].includes(error.code);
  page.part("retry").hidden = ["closed", "closed_unsaved", "missing_id", "not_invited", "already_enrolled", "unauthorised"].includes(error.code);
  page.part("start-over").hidden = error.code !== "unauthorised";
  page.on(page.part("retry"), "click", () => location.reload());
  if (settings.id_parameter && ["full", "paused", "closed", "closed_unsaved"].includes(error.code)) {
    const asked = token()
      ? request("GET", "participant/turned-away")
      : request("POST", `studies/${settings.slug}/turned-away`, { params: link.query });
    // A link without an id is refused, and has nowhere to go back to.
    asked.then((wayOut) => showWayOut(wayOut, page), () => {});
  }
}

/** End the run by a request that is safe to repeat, and go on as after an answer. */
export const endRun = (path) => drive(async () => ({ ...(await send(path)), askedAt: performance.now() }));

async function resume() {
  Object.assign(settings, await request("GET", "participant/settings"));
  showFrame();
  await sendLeftovers();
  return request("GET", "participant/step");
}

async function present(step) {
  showFrame(step);
  if (step.kind === "finish") remember("draft", null);
  for (const reminder of step.reminders ?? []) await perform({ ...reminder, isReminder: true });
  return perform(step);
}

async function perform(step) {
  const mine = latest;
  const module = await import(`./steps/${step.kind}.js`);
  if (latest !== mine) return new Promise(() => {});
  const page = openStage(step.kind, step);
  return Promise.race([module.default(step, page), page.refused]);
}

async function submit(step, answer) {
  leaveStage();
  const askedAt = performance.now();
  showSaving("saving");
  const next = await send(`participant/steps/${step.id}?catch_up=true`, answer);
  remember("draft", null);
  showSaving(next.moved_on ? null : "saved");
  if (next.moved_on) note("moved_on");
  // `askedAt` marks a step that follows straight on an answer, unlike one that is resumed.
  return next.reminders?.length ? next : { ...next, askedAt };
}

/** The step to go on from, after an answer or a part of one was refused. */
function recover(error) {
  leaveStage();
  showSaving(null);
  if (error.code === "closed") throw new Refusal({ code: "closed_unsaved" });
  if (!(error instanceof Refusal) || error.code === "unauthorised") throw error;
  note(["invalid", "too_early"].includes(error.code) ? "refused" : "moved_on");
  return request("GET", "participant/step");
}

async function yieldToOtherTab() {
  latest = null;
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  const page = openStage("other-tab");
  await page.pressed(page.part("here"));
  drive();
}

/** The run may have gone on elsewhere, or be due a reminder. */
function catchUpAfterAbsence() {
  // The calendar's clock, since the monotonic one may stop while a device sleeps.
  if (document.hidden) hiddenAt = Date.now();
  else if (latest && hiddenAt && Date.now() - hiddenAt > AWAY_MS) drive();
}

// What a participant can do at any time: report a problem, give up, see their data, withdraw.

import { remember } from "./device.js";
import { byId, copyBeside, write } from "../dom.js";
import { frame } from "./frame.js";
import { GIVING_UP, send, sendLeftovers, WITHDRAWAL } from "./outbox.js";
import { drive, endRun, startOver } from "./run.js";
import { say } from "./settings.js";
import { silence } from "./sound.js";
import { announce } from "./status.js";

const ACTIONS = {
  "open-problem"() {
    byId("problem-sent").textContent = "";
    open("problem");
  },
  "open-data": () => open("data"),
  close: (button) => button.closest("dialog").close(),
  "start-over": startOver,
  copy: (button) => copyBeside(button, say("page.copy"), say("page.copied")) && announce(say("page.copied")),
  async "send-problem"() {
    byId("problem-sent").textContent = "";
    await sendProblem();
    byId("problem-sent").textContent = say("problem.sent");
  },
  async "give-up"() {
    if (!(await confirmed("problem.give_up", "problem.confirm"))) return;
    if (byId("problem-text").value.trim()) sendProblem();
    endRun(GIVING_UP);
  },
  async withdraw() {
    if (!(await confirmed("privacy.withdraw", "privacy.confirm"))) return;
    remember("draft", null);
    remember("outbox", null);
    endRun(WITHDRAWAL);
  },
  async forget() {
    if (await confirmed("privacy.forget", "privacy.confirm_forget")) leave();
  },
  async "next-participant"() {
    if (frame.step?.kind === "finish" || (await confirmed("booth.next", "booth.confirm"))) leave();
  },
};

export function installMenu() {
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-action]");
    if (button) ACTIONS[button.dataset.action](button);
  });
  byId("skip-listening").addEventListener("change", () => drive());
}

/** An answer still on its way would be lost with the token. */
async function leave() {
  await sendLeftovers();
  startOver();
}

function open(id) {
  silence();
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  byId(id).showModal();
}

async function sendProblem() {
  const text = byId("problem-text").value;
  byId("problem-text").value = "";
  // The fragment keeps reports apart in the outbox. One is refused only once the participant has withdrawn.
  await send(`participant/problem#${Date.now()}`, { text }).catch(() => {});
}

export function confirmed(action, consequence) {
  write(byId("confirm-title"), say(action));
  write(byId("confirm-yes"), say(action));
  write(byId("confirm-text"), say(consequence));
  const dialog = byId("confirm");
  dialog.returnValue = "";
  byId("confirm-yes").onclick = () => dialog.close("yes");
  open("confirm");
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

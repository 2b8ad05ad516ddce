// What a participant can do at any time: report a problem, give up, see their data, withdraw.

import { remember, startOver } from "./device.js";
import { byId, copyBeside, write } from "../dom.js";
import { frame } from "./frame.js";
import { sendLeftovers } from "./outbox.js";
import { drive } from "./run.js";
import { request } from "./server.js";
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
    await sendProblem();
    byId("problem-sent").textContent = say("problem.sent");
  },
  async "give-up"() {
    if (!(await confirmed("problem.give_up", "problem.confirm"))) return;
    drive(async () => {
      if (byId("problem-text").value.trim()) await sendProblem();
      return request("POST", "participant/give-up");
    });
  },
  async withdraw() {
    if (!(await confirmed("privacy.withdraw", "privacy.confirm"))) return;
    remember("draft", null);
    remember("outbox", null);
    drive(() => request("DELETE", "participant"));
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
  // Refused only once the participant has withdrawn, when there is nothing to attach it to.
  await request("PUT", "participant/problem", { text: byId("problem-text").value }).catch(() => {});
}

function confirmed(action, consequence) {
  write(byId("confirm-title"), say(action));
  write(byId("confirm-yes"), say(action));
  write(byId("confirm-text"), say(consequence));
  const dialog = byId("confirm");
  dialog.returnValue = "";
  byId("confirm-yes").onclick = () => dialog.close("yes");
  open("confirm");
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

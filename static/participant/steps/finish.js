import { want } from "../clips.js";
import { write } from "../../dom.js";
import { showText } from "../reading.js";
import { settings } from "../settings.js";

const REDIRECT_MS = 6000;

export default function (step, page) {
  want([]);
  const isBooth = settings.booth && !settings.preview;
  page.part("done").hidden = step.outcome !== "completed";
  showText({ title: page.say(`finish.${step.outcome}_title`), html: step.html }, page);
  write(page.part("outcome"), page.say(`finish.${step.outcome}`));
  page.part("earned").hidden = !step.code;
  page.part("code").value = step.code ?? "";
  page.part("return").hidden = !step.url;
  if (step.url) page.part("return").href = step.url;
  page.part("next").hidden = !isBooth;
  write(page.part("last"), step.url || step.code ? "" : page.say(isBooth ? "finish.booth" : "finish.close"));
  // Not on a reload or after Back, or the participant could never return to this page.
  if (step.url && step.redirect && step.askedAt) redirect(step.url, page);
  return new Promise(() => {});
}

async function redirect(url, page) {
  page.part("redirecting").hidden = false;
  page.announce(page.say("finish.redirecting"));
  const stays = await Promise.race([page.pressed(page.part("stay")), page.wait(REDIRECT_MS)]);
  page.part("redirecting").hidden = true;
  if (stays) page.focus(page.part("return"));
  else if (!document.querySelector("dialog[open]")) location.assign(url);
}

import { want } from "../clips.js";
import { write } from "../../dom.js";
import { showText } from "../reading.js";
import { settings } from "../settings.js";
import { redirect, showWayOut } from "../way-out.js";

export default function (step, page) {
  want([]);
  const isBooth = settings.booth && !settings.preview;
  page.part("done").hidden = step.outcome !== "completed";
  showText({ title: page.say(`finish.${step.outcome}_title`), html: step.html }, page);
  write(page.part("outcome"), page.say(`finish.${step.outcome}`));
  page.part("next").hidden = !isBooth;
  const last = isBooth ? "finish.booth" : settings.preview && settings.id_parameter ? "finish.preview" : "finish.close";
  write(page.part("last"), showWayOut(step, page) ? "" : page.say(last));
  // Not on a reload or after Back, or the participant could never return to this page.
  if (step.url && step.redirect && step.askedAt) redirect(step.url, page);
  return new Promise(() => {});
}

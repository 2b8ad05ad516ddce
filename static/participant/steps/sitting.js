import { write } from "../../dom.js";
import { personalLink } from "../device.js";
import { holdFor } from "../reading.js";
import { settings } from "../settings.js";
import { showWayOut } from "../way-out.js";

const MINUTE_MS = 60_000;

export default async function (step, page) {
  page.part("link").value = personalLink();
  // No redirect here, since the personal link has to be kept first.
  const hasExit = showWayOut(step, page);
  // Someone back for the next sitting must not hand in the last one's code again.
  const isLeaving = hasExit && (Boolean(step.askedAt) || step.wait_s > 0);
  write(page.part("text"), page.say(isLeaving ? "sitting.hand_in" : hasExit ? "sitting.ready" : "sitting.text"));
  page.part("way-out").hidden = !isLeaving;
  page.part("continue").hidden = isLeaving;
  page.part("recall").hidden = isLeaving || !hasExit;
  page.on(page.part("recall"), "click", () => (page.part("way-out").hidden = !page.part("way-out").hidden));
  const opens = new Date(Math.ceil((Date.now() + step.wait_s * 1000) / MINUTE_MS) * MINUTE_MS);
  const time = opens.toLocaleString(settings.language, { dateStyle: "full", timeStyle: "short" });
  holdFor(page, step.wait_s, () => page.say("sitting.opens", { time }));
  await page.pressed(page.part("continue"));
  return {};
}

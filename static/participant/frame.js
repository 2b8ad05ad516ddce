// What surrounds every step: the title, the progress bar and the links at the foot.

import { personalLink, token } from "./device.js";
import { byId, el, write } from "../dom.js";
import { say, settings, translate } from "./settings.js";

let translated = null;

export const frame = { step: null };

export function showFrame(step = null) {
  frame.step = step;
  if (translated !== settings.words) translateFrame();
  const outcome = step?.kind === "finish" ? step.outcome : null;
  const hasRun = Boolean(settings.label);
  byId("progress").hidden = !step || (outcome !== null && outcome !== "completed");
  byId("progress").value = step?.progress ?? 0;
  byId("open-problem").hidden = !step || outcome !== null;
  byId("next-participant").hidden = !settings.booth || !token() || outcome !== null || Boolean(settings.preview);
  byId("own-run").hidden = byId("withdraw").hidden = !hasRun || outcome === "withdrawn";
  byId("stored-list").open = !hasRun;
  byId("forget").hidden = !hasRun || settings.booth || settings.preview;
}

function translateFrame() {
  translated = settings.words;
  document.documentElement.lang = settings.language;
  document.title = byId("title").textContent = settings.title;
  translate(document.body);
  byId("preview").hidden = !settings.preview;
  byId("open-data").hidden = !settings.stored.length;
  byId("stored").replaceChildren(...settings.stored.map((line) => el("li", {}, line)));
  write(byId("contact"), settings.contact && say("page.contact", settings));
  write(byId("label"), say("privacy.your_code", settings));
  byId("data").querySelector("input").value = token() ? personalLink() : "";
}

// The one player that figures share, at the foot of the window.

import { el } from "../dom.js";
import { fetchFile, studyApi } from "./api.js";
import { complain, iconButton, toast } from "./ui.js";

const name = el("strong");
const audio = el("audio", { controls: true, "aria-label": "Excerpt" });
const close = iconButton("remove", "Close the player", () => {
  audio.pause();
  bar.remove();
});
const bar = el("aside", { class: "now-playing", "aria-label": "Player" }, name, audio, close);

audio.addEventListener("error", () => {
  // The player does not say why, so ask again.
  fetchFile(audio.src).then(() => toast(`This browser cannot play “${name.textContent}”.`, "warn"), complain);
  bar.remove();
});

/** Play an excerpt, or pause it if it is playing. `clips` is the path of its sound below the study's API. */
export function listen(item, clips, title = item) {
  const url = `${studyApi}/${clips}?item=${encodeURIComponent(item)}`;
  if (audio.getAttribute("src") === url && !audio.paused) return audio.pause();
  if (!bar.isConnected) document.body.append(bar);
  name.textContent = name.title = title;
  audio.src = url;
  audio.play().catch(() => {}); // a later click has taken over, or the error event reports it
}

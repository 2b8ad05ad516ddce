// One short sound, then one of a few buttons.

import { lock } from "../dom.js";
import { Player } from "./player.js";

/** Play `url`, and return the value of the button pressed among the screen's `options`. */
export async function hearAndChoose(page, url, { listening, autoplay = true, ontick = () => {} }) {
  const buttons = [...page.part("options").querySelectorAll("button")];
  const player = new Player(page, page.part("player"), url, { listening });
  player.ontick = ontick;
  player.onchange = () => {
    for (const button of buttons) lock(button, !player.heard);
    page.part("prompt").textContent = player.trouble ?? (player.heard ? page.say("compare.decide") : "");
    if (player.heard) page.announce(page.say("compare.decide"));
    if (player.state !== "playing") ontick(-1);
  };
  player.onchange();
  if (autoplay) player.autoplay();
  page.keys(Object.fromEntries(buttons.map((button, index) => [index + 1, () => button.click()])));
  const chosen = await page.pressed(...buttons);
  chosen.classList.add("chosen");
  return chosen.value;
}

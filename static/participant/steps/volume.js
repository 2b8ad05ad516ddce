import { hearAndChoose } from "../choose.js";
import { want } from "../clips.js";
import { lock, write } from "../../dom.js";
import { Player } from "../player.js";

export default async function (step, page) {
  want([step.clip], step.chimes);
  if (!step.hint) await setLevel(step, page);
  const sides = [];
  for (const [index, url] of step.chimes.entries()) {
    const screen = page.screen("side");
    write(screen.part("count"), page.say("volume.count", { number: index + 1, most: step.chimes.length }));
    if (step.hint && index === 0) {
      write(screen.part("hint"), page.say(`volume.${step.hint}`));
      screen.focus(screen.part("hint"));
    }
    // After a hint the participant needs a moment with their headphones, so nothing plays unasked.
    const options = { listening: step.listening && "full", autoplay: !step.hint || index > 0 };
    sides.push(await hearAndChoose(screen, url, options));
  }
  return sides.length ? { sides } : {};
}

function setLevel(step, page) {
  const player = new Player(page, page.part("player"), step.clip, { listening: step.listening, loop: true });
  player.onchange = () => {
    lock(page.part("continue"), !player.heard);
    page.part("prompt").textContent = player.trouble ?? "";
  };
  player.onchange();
  return page.pressed(page.part("continue"));
}

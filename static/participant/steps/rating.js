import { want } from "../clips.js";
import { lock, write } from "../../dom.js";
import { Player } from "../player.js";
import { askQuestions } from "../questions.js";

export default async function (step, page) {
  want([step.clip], step.prefetch);
  write(page.part("count"), page.say("rating.count", step));
  const player = new Player(page, page.part("player"), step.clip, { listening: step.listening });
  player.onchange = () => {
    lock(page.part("continue"), !player.heard);
    write(page.part("wait"), player.heard ? "" : (player.trouble ?? page.say("rating.listen")));
  };
  player.onchange();
  if (step.number > 1) player.autoplay();
  return { answers: await askQuestions(page, step.questions) };
}

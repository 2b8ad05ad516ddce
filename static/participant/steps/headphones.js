import { hearAndChoose } from "../choose.js";
import { want } from "../clips.js";
import { write } from "../../dom.js";
import { Player } from "../player.js";

export default async function (step, page) {
  const choices = page.draft ?? [];
  if (!choices.length) await introduce(step, page);
  while (choices.length < step.clips.length) {
    const [url, ...later] = step.clips.slice(choices.length);
    want([url], later);
    const screen = page.screen("trial");
    write(screen.part("count"), page.say("headphones.count", { number: choices.length + 1, most: step.clips.length }));
    write(screen.part("question"), page.say(`headphones.${step.test}_question`));
    const ontick = (seconds) => showSounding(screen.part("options"), step.intervals, seconds);
    choices.push(Number(await hearAndChoose(screen, url, { listening: step.listening, ontick })));
    page.keepDraft(choices);
  }
  return { choices };
}

function introduce(step, page) {
  want(step.example ? [step.example] : [], step.clips);
  write(page.part("again"), step.attempt > 1 ? page.say("headphones.again") : "");
  write(page.part("text"), page.say(`headphones.${step.test}`));
  page.part("example").hidden = !step.example;
  if (step.example) {
    const player = new Player(page, page.part("player"), step.example);
    player.ontick = (seconds) => showSounding(page.part("marks"), step.intervals, seconds);
    player.onchange = () => player.ontick(-1);
  }
  return page.pressed(page.part("continue"));
}

function showSounding(row, intervals, seconds) {
  intervals.forEach(([start, end], index) => row.children[index].classList.toggle("sounding", start < seconds && seconds < end));
}

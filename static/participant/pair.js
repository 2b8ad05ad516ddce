// A and B play in turn; choosing unlocks once both are heard.

import { want } from "./clips.js";
import { lock, write } from "../dom.js";
import { offerAnswers } from "./pair-answers.js";
import { Player } from "./player.js";
import { canPlay } from "./sound.js";

const GAP_MS = 400;

/** `waitingSince` is when the participant last did something. Every time is from one monotonic clock. */
export async function askPair(step, page, count, waitingSince = step.askedAt) {
  const shownAt = performance.now();
  let playableAt = null;
  let unlockedAt = null;
  let isBetween = false;
  want(step.clips, step.prefetch);
  write(page.part("count"), count);
  write(page.part("question"), step.question);
  write(page.part("explanation"), step.explanation);
  page.part("meaning").hidden = !step.explanation;

  const players = ["A", "B"].map((side, index) => {
    const options = { listening: step.listening, name: page.say("compare.clip", { side }) };
    return new Player(page, page.part(`player-${side}`), step.clips[index], options);
  });
  const [a, b] = players;
  const { buttons, keys, answer } = offerAnswers(page, step.answers);

  function update() {
    const mayChoose = a.heard && b.heard;
    const isBusy = players.some((each) => each.state === "playing");
    const isLoading = players.some((each) => each.state === "loading");
    // A is always heard first, so that the export's order is the order played.
    b.lock(!a.heard || (!a.plays && a.state !== "playing"));
    for (const button of buttons) lock(button, !mayChoose);
    const expected = isBusy || isBetween ? "compare.listen" : "compare.press_play";
    const prompt = page.say(mayChoose ? "compare.decide" : isLoading ? "player.loading" : expected);
    page.part("prompt").textContent = (!mayChoose && !isBusy && (a.trouble ?? b.trouble)) || prompt;
    if (mayChoose && unlockedAt === null) {
      unlockedAt = performance.now();
      page.announce(prompt);
    }
  }

  a.onchange = b.onchange = update;
  a.onfinish = async () => {
    if (b.plays && b.heard) return;
    isBetween = true;
    update();
    const playsBefore = a.plays + b.plays;
    await page.wait(GAP_MS);
    isBetween = false;
    if (canPlay() && a.plays + b.plays === playsBefore) b.play();
    else update();
  };
  update();
  Promise.all([a.ready, b.ready]).then(() => {
    playableAt = performance.now();
    a.autoplay();
  });

  page.keys({ 1: () => a.toggle(), 2: () => b.toggle(), ...keys });
  const chosen = await page.pressed(...buttons);
  chosen.classList.add("chosen");
  const answeredAt = performance.now();
  return {
    ...answer(chosen),
    response_ms: Math.round(answeredAt - shownAt),
    decision_ms: Math.round(answeredAt - unlockedAt),
    wait_ms: Math.round(playableAt - (waitingSince ?? shownAt)),
    plays_a: a.plays,
    plays_b: b.plays,
    interruptions: a.interruptions + b.interruptions,
  };
}

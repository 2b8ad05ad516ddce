import { load, want } from "../clips.js";
import { el, lock, write } from "../../dom.js";
import { Pad } from "../pad.js";
import { play } from "../sound.js";

const TICK_MS = 50;
// After a stop the music starts a little earlier, so that the participant is back in it when sampling goes on.
const LEAD_IN_SECONDS = 3;

/** Samples the pad by the audio clock, and saves each second as it is completed. */
class Recording {
  #step;
  #page;
  #pad;
  #pending = [];
  #isResumed = false;

  constructor(step, page, pad) {
    [this.#step, this.#page, this.#pad] = [step, page, pad];
    this.seconds = step.saved_seconds;
  }

  get #taken() {
    return this.seconds * this.#step.rate + this.#pending.length;
  }

  get isComplete() {
    return this.#taken >= this.#step.samples;
  }

  /** Drop an unfinished second, and return where playback should start. */
  rewind() {
    this.#pending = [];
    this.#isResumed = this.seconds > 0;
    return Math.max(0, this.seconds - LEAD_IN_SECONDS);
  }

  /** The pad has not moved since the last call, so a late timer costs no accuracy. */
  catchUp(heard) {
    while (!this.isComplete && this.#taken / this.#step.rate < heard) {
      this.#pending.push(this.#pad.position.map((value) => Math.round(value * 1000) / 1000));
      if (this.#pending.length === this.#step.rate || this.isComplete) this.#save();
    }
  }

  #save() {
    const values = this.#step.axes.map((_, axis) => this.#pending.map((sample) => sample[axis]));
    this.#page.savePart(this.seconds, { second: this.seconds, values, resumed: this.#isResumed });
    this.seconds++;
    this.#pending = [];
    this.#isResumed = false;
  }
}

export default async function (step, page) {
  want([step.clip], step.prefetch);
  const { say } = page;
  const [button, prompt, timeline] = ["play", "prompt", "timeline"].map((name) => page.part(name));
  const isPlane = step.axes.length === 2;
  const length = step.samples / step.rate;
  write(page.part("count"), say("track.count", step));
  const isNamed = step.axes.every((axis) => axis.name);
  write(page.part("title"), say(isNamed ? (isPlane ? "track.title_plane" : "track.title") : "track.title_plain", step.axes[0]));
  const questions = step.axes.map(({ question }, index) => question && el("li", {}, isPlane && `${"↔↕"[index]} `, question));
  page.part("questions").append(...questions.filter(Boolean));
  write(page.part("how"), say("track.how"));
  write(page.part("explanation"), step.axes.map((axis) => axis.explanation).filter(Boolean).join("\n\n"));
  page.part("meaning").hidden = page.part("explanation").hidden;
  const pad = new Pad(page, step.axes, step.position);
  const recording = new Recording(step, page, pad);
  const showTime = (seconds) => timeline.style.setProperty("--played", Math.min(1, seconds / length));
  const tell = (key) => {
    if (prompt.textContent !== say(key)) write(prompt, say(key));
  };
  timeline.style.setProperty("--warm-up", step.warm_up / length);
  showTime(recording.seconds);
  tell(recording.seconds ? "track.paused" : "track.ready");

  const buffer = await load(step.clip).catch(() => null);
  if (!buffer) {
    tell("player.failed");
    page.announce(prompt.textContent);
    return new Promise(() => {});
  }
  const skipped = () => page.skipsListening && recording.seconds > 0;
  while (!recording.isComplete && !skipped()) {
    write(button, say(recording.seconds ? "track.resume" : "track.start"));
    lock(button, false);
    await page.pressed(button);
    const playback = play(buffer, { offset: recording.rewind() });
    const tick = () => {
      const heard = playback.position();
      recording.catchUp(heard);
      showTime(heard);
      tell(heard < step.warm_up ? "track.warm_up" : "track.rating");
      if (skipped()) playback.stop();
    };
    const ticking = setInterval(tick, TICK_MS);
    pad.onmoving = tick;
    write(button, say("track.pause"));
    button.classList.remove("primary");
    page.part("rater").toggleAttribute("data-playing", true);
    page.pressed(button).then(() => playback.stop());
    const how = await playback.ended;
    clearInterval(ticking);
    pad.onmoving = () => {};
    recording.catchUp(how === "finished" ? Infinity : playback.position());
    button.classList.add("primary");
    page.part("rater").toggleAttribute("data-playing", false);
    if (!recording.isComplete) {
      tell("track.paused");
      page.announce(prompt.textContent);
    }
  }
  lock(button, true);
  return {};
}

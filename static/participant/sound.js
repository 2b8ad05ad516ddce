// The one AudioContext, and one sound at a time on it. No sample passes through JavaScript.

import { sleep } from "../dom.js";
import { stayAwake } from "./awake.js";
import { Stream, StreamedPlayback } from "./stream.js";

const WAKING_MS = 3000;
const STALLED_MS = 2000;
// A stopped sound fades out before the next begins, so they neither click nor overlap.
const FADE_SECONDS = 0.025;
const LEAD_SECONDS = 0.04;
const SETTLED_SECONDS = 1;

let context = null;
let isBroken = false;
let hasGesture = false;
let current = null;

export function audioContext() {
  if (!context) {
    // Otherwise an iPhone's silent switch mutes the study.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    context = new AudioContext({ latencyHint: "playback" });
    context.onstatechange = ({ target }) => {
      if (target === context && target.state !== "running") current?.end("interrupted");
    };
  }
  return context;
}

/** Whether a sound may start now without being asked for. */
export const canPlay = () => hasGesture && !document.hidden && !document.querySelector("dialog[open]");

export function play(buffer, { offset = 0, loop = false } = {}) {
  silence();
  stayAwake(buffer.duration - offset);
  current = new (buffer instanceof Stream ? StreamedPlayback : Playback)(buffer, offset, loop);
  return current;
}

export function silence() {
  current?.stop();
  current = null;
}

class Playback {
  #context = audioContext();
  #isOver = false;
  #resolve;
  #offset;
  #begins;
  #reached;
  #heard;
  #latency;
  #release;

  constructor(buffer, offset, loop) {
    this.#offset = this.#reached = this.#heard = offset;
    this.ended = new Promise((resolve) => (this.#resolve = resolve));
    this.started = this.#start(buffer, loop).catch(() => this.#break());
  }

  /** Seconds into the sound, by the audio clock. */
  clock() {
    if (this.#begins !== undefined && !this.#isOver) {
      this.#reached = this.#offset + Math.max(0, this.#context.currentTime - this.#begins);
    }
    return this.#reached;
  }

  /** Seconds into the sound that have reached the ears. */
  position() {
    // Asking Firefox for the latency while its output is still starting can freeze the tab.
    if (this.clock() - this.#offset > SETTLED_SECONDS) this.#latency ??= this.#context.outputLatency || 0;
    return (this.#heard = Math.max(this.#heard, this.clock() - (this.#latency ?? 0)));
  }

  stop() {
    this.end("stopped");
  }

  end(how) {
    if (this.#isOver) return;
    this.clock();
    this.#isOver = true;
    this.#release?.();
    this.#resolve(how);
  }

  async #start(buffer, loop) {
    const audio = this.#context;
    // After a call or a locked screen, resume() may never settle.
    if (audio.state !== "running") await Promise.race([audio.resume().catch(() => {}), sleep(WAKING_MS)]);
    if (this.#isOver) return false;
    if (audio.state !== "running") return this.#break();
    const source = new AudioBufferSourceNode(audio, { buffer, loop });
    const gain = new GainNode(audio);
    source.connect(gain).connect(audio.destination);
    source.onended = () => {
      gain.disconnect();
      this.end("finished");
    };
    this.#begins = audio.currentTime + LEAD_SECONDS;
    source.start(this.#begins, this.#offset);
    // A context can claim to be running while its clock stands still.
    let clock = audio.currentTime;
    const watch = setInterval(() => (clock === audio.currentTime ? this.#break() : (clock = audio.currentTime)), STALLED_MS);
    this.#release = () => {
      clearInterval(watch);
      gain.gain.setTargetAtTime(0, audio.currentTime, FADE_SECONDS / 5);
      source.stop(audio.currentTime + FADE_SECONDS);
    };
    return true;
  }

  #break() {
    isBroken = true;
    this.end("interrupted");
    return false;
  }
}

/** Browsers start sound, and Safari grants a wake lock, only inside a tap or key press, so each one is used. */
function wake() {
  hasGesture = true;
  stayAwake();
  if (isBroken) {
    context.close().catch(() => {});
    [context, isBroken] = [null, false];
  }
  if (audioContext().state !== "running") context.resume().catch(() => {});
}

addEventListener("click", wake, true);
addEventListener("keydown", wake, true);
document.addEventListener("visibilitychange", () => document.hidden && current?.end("interrupted"));

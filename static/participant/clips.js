// The clips of this step, and those that the next may need. Nothing else is held.

import { download } from "./server.js";
import { audioContext } from "./sound.js";
import { playable, Stream } from "./stream.js";

// A decoded minute is 23 MB, so only a few short clips are decoded ahead, and only a few long ones are fetched.
const FEW = 4;
const LONGEST_DECODED_AHEAD_SECONDS = 45;

const clips = new Map();
let latest = null;
let needsWav = false;

/** Load `now` at once, then `ahead` one at a time, and drop every other clip. */
export async function want(now, ahead = []) {
  const mine = (latest = Symbol());
  for (const [url, clip] of clips) {
    if (!now.includes(url) && !ahead.includes(url)) {
      clip.controller.abort();
      clips.delete(url);
    }
  }
  const loaded = await Promise.allSettled(now.map(load));
  const areShort = loaded.every(({ value }) => value?.duration <= LONGEST_DECODED_AHEAD_SECONDS);
  for (const [index, url] of ahead.entries()) {
    if (latest !== mine || (index === FEW && !areShort)) return;
    await clipAt(url).bytes?.catch(() => {});
    if (areShort && index < FEW && clips.has(url)) load(url).catch(() => {});
  }
}

export function load(url) {
  const clip = clipAt(url);
  clip.buffer ??= decode(url, clip);
  return clip.buffer;
}

function clipAt(url) {
  if (!clips.has(url)) {
    const clip = { controller: new AbortController(), isWav: needsWav };
    clip.bytes = fetchClip(url, clip);
    clips.set(url, clip);
  }
  return clips.get(url);
}

function fetchClip(url, clip) {
  return download(clip.isWav ? `${url}?format=wav` : url, clip.controller.signal, () => Boolean(clip.buffer));
}

async function decode(url, clip) {
  const bytes = await clip.bytes;
  clip.bytes = null;
  try {
    if (bytes instanceof Stream) return clip.isWav ? bytes : playable(bytes);
    return await audioContext().decodeAudioData(bytes);
  } catch (error) {
    if (clip.isWav) throw error;
    needsWav = clip.isWav = true;
    clip.bytes = fetchClip(url, clip);
    return decode(url, clip);
  }
}

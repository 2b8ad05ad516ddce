// The study's settings and words. Once a run is known, its own version replaces the newest.

import { byId } from "../dom.js";

export const settings = JSON.parse(byId("settings").textContent);

export function say(key, values = {}) {
  return settings.words[key].replace(/\{(\w+)\}/g, (typed, name) => values[name] ?? typed);
}

/** Fill in every data-word and data-label below `root`. An element's other data attributes are the values. */
export function translate(root) {
  for (const element of root.querySelectorAll("[data-word]")) {
    element.textContent = say(element.dataset.word, element.dataset);
  }
  for (const element of root.querySelectorAll("[data-label]")) {
    element.setAttribute("aria-label", say(element.dataset.label, element.dataset));
  }
}

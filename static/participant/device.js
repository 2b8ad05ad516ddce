// What this browser keeps: the run's token, answers that are not confirmed yet, and a draft.

import { settings } from "./settings.js";

const fragment = new URLSearchParams(location.hash.slice(1));
const query = Object.fromEntries(new URLSearchParams(location.search));
const idName = Object.keys(query).find((name) => name.toLowerCase() === settings.id_parameter?.toLowerCase());

export const link = {
  query,
  token: fragment.get("token"),
  invitation: fragment.get("invitation"),
  recruiterId: idName && query[idName].trim().toLowerCase(),
};

// People who share a browser but came by different links never get each other's run.
const STUDY = `antiphon ${settings.root}/s/${settings.slug} `;
const OWN = `${STUDY}${link.token?.slice(-8) || link.invitation || link.recruiterId || ""} `;

// Stands in wherever the browser refuses to store, which it does by throwing.
const unstored = new Map();

export function recall(name) {
  if (unstored.has(name)) return unstored.get(name);
  try {
    return JSON.parse(localStorage.getItem(OWN + name));
  } catch {
    return null;
  }
}

/** Keep a value, or drop it with null. Returns whether it will outlast the page. */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(OWN + name);
    else localStorage.setItem(OWN + name, JSON.stringify(value));
    unstored.delete(name);
    return true;
  } catch {
    unstored.set(name, value);
    return false;
  }
}

/** A personal link's token stays in the address, so it leaves no run behind on a borrowed device. */
export const token = () => link.token || ([null, location.search].includes(recall("only for")) ? recall("token") : null);

/** A recruiter's previews share an id, so each one's run resumes only by the link that began it. */
export function keepToken(given, isPreview) {
  remember("only for", isPreview ? location.search : null);
  for (const name of ["outbox", "draft"]) if (isPreview) remember(name, null);
  if (!remember("token", given)) history.replaceState(null, "", `#token=${given}`);
}

export const personalLink = () => `${settings.link}#token=${token()}`;

/** Tabs that hold the same run, or in a booth any run, hear of each other here. */
export const openChannel = () => new BroadcastChannel(settings.booth ? STUDY : token());

/** Drop this run, by whichever links it came here, or in a booth every run. */
export function forget() {
  try {
    const keys = Object.keys(localStorage);
    const holders = keys.filter((key) => key.endsWith(" token") && localStorage[key] === JSON.stringify(token()));
    const places = settings.booth ? [STUDY] : [OWN, ...holders.map((key) => key.slice(0, -"token".length))];
    for (const key of keys) if (places.some((place) => key.startsWith(place))) localStorage.removeItem(key);
  } catch {
    // Nothing could be stored, so nothing is left.
  }
}

/** Load the page afresh, without a personal link's token. */
export const leavePage = () => location.replace(location.pathname + location.search);

// The way back to a recruiter: its code as text, and its address.

import { write } from "../dom.js";

const REDIRECT_MS = 6000;

/** Fill in the page's way_out(). Returns whether there is one. */
export function showWayOut({ code, url, give_back: givesBack }, page) {
  page.part("way-out").hidden = !code && !url;
  page.part("earned").hidden = !code;
  page.part("code").value = code ?? "";
  write(page.part("give-back"), givesBack ? page.say("finish.give_back") : "");
  page.part("return").parentElement.hidden = !url;
  if (url) page.part("return").href = url;
  return Boolean(code || url);
}

export async function redirect(url, page) {
  page.part("redirecting").hidden = false;
  page.announce(page.say("finish.redirecting"));
  const stays = await Promise.race([page.pressed(page.part("stay")), page.wait(REDIRECT_MS)]);
  page.part("redirecting").hidden = true;
  if (stays) page.focus(page.part("return"));
  else if (!document.querySelector("dialog[open]")) location.assign(url);
}

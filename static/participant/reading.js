// Steps that are read, then left with a button.

import { el, lock, write } from "../dom.js";

/** The server made `html` from Markdown, with raw HTML switched off. */
export function showText({ title, html }, page) {
  write(page.part("title"), title);
  page.part("text").innerHTML = html ?? "";
  // A wide table scrolls by itself, also from the keyboard.
  for (const table of page.part("text").querySelectorAll("table")) table.replaceWith(el("div", { class: "table", tabindex: 0 }, table.cloneNode(true)));
}

export async function read(step, page) {
  showText(step, page);
  await page.pressed(page.part("continue"));
  return {};
}

/** Keep the button locked for `seconds`, with `describe(secondsLeft)` beside it. */
export async function holdFor(page, seconds, describe) {
  // The calendar's clock, since the monotonic one may stop while a device sleeps.
  const until = Date.now() + seconds * 1000;
  for (let left = seconds; left > 0; left = (until - Date.now()) / 1000) {
    lock(page.part("continue"), true);
    write(page.part("wait"), describe(left));
    await page.wait(Math.min(left, 1) * 1000);
  }
  lock(page.part("continue"), false);
  write(page.part("wait"), "");
}

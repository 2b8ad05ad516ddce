// The audio library's page.

import { byId } from "../../dom.js";
import { dress } from "./excerpt.js";
import { acceptUploads } from "./uploads.js";

const library = () => byId("library");

function dressAll() {
  for (const row of library().querySelectorAll("[data-entry]")) dress(row, library().dataset, refresh);
}

let refreshes = 0;
/** Fetch the list again, which leaves the results of uploads on the page. */
async function refresh() {
  const turn = (refreshes += 1);
  const text = await (await fetch(location.href)).text();
  const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("library");
  if (turn !== refreshes || !fresh) return;
  library().replaceWith(fresh);
  dressAll();
}

// A reload would cut short the uploads that began meanwhile.
document.addEventListener("jobdone", (event) => {
  if (byId("uploads")?.hidden !== false) return;
  event.preventDefault();
  event.target.remove();
  refresh();
});

dressAll();
if (byId("drop")) acceptUploads(refresh);

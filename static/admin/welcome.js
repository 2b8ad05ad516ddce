// The page behind a one-time link says whose account it is, or that the link is no good, before anything is typed.

import { byId } from "../dom.js";
import { api, root } from "./api.js";
import { errorNotice } from "./ui.js";

const form = byId("welcome");

addEventListener("hashchange", () => location.reload());
form.elements.secret.value = location.hash.slice(1);
try {
  const { name } = await api("POST", `${root}/api/admin/link`, { secret: form.elements.secret.value });
  form.elements.name.value = name;
  form.hidden = false;
  form.querySelector("input:not([type=hidden], [readonly])").focus();
} catch (error) {
  byId("refusal").prepend(errorNotice(error));
  byId("refusal").hidden = false;
}

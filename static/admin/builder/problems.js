// Showing the server's complaints beside the fields that they are about.

import { byId, el } from "../../dom.js";
import { sentence } from "./parts.js";

const CONTROLS = ":scope > :is(input, select, textarea), :scope > .joined > input";

/** Return the fields that have problems. One without a field of its own goes to the nearest above it. */
export function showProblems(root, problems) {
  for (const old of root.querySelectorAll(".problem")) old.remove();
  for (const old of root.querySelectorAll("[aria-invalid]")) old.ariaInvalid = null;
  const fields = new Map(
    [root, ...root.querySelectorAll("[data-path]")].map((field) => [field.dataset.path, field]),
  );
  return Object.entries(problems).map(([path, message]) => {
    const parts = path.split(".");
    while (!fields.has(parts.join("."))) parts.pop();
    const field = fields.get(parts.join("."));
    const notes = byId(`f-${field.dataset.path}-notes`) ?? field;
    const rest = path.slice(field.dataset.path.length).replace(/^\./, "");
    const subject = /^\d+$/.test(rest) ? `Line ${Number(rest) + 1}` : rest;
    notes.prepend(
      el("p", { class: "problem" }, subject ? `${subject}: ${message}` : worded(message, field.dataset)),
    );
    for (const input of field.querySelectorAll(CONTROLS)) input.ariaInvalid = "true";
    return field;
  });
}

function worded(message, { label, accepts }) {
  if (accepts && message.startsWith("Input should")) return accepts;
  return /^(is|are|cannot|may|must|needs) /.test(message)
    ? `${label} ${message}`
    : sentence(message[0]) + message.slice(1);
}

export function reveal(field) {
  for (let part = field; part; part = part.parentElement) if (part.matches("details")) part.open = true;
  field.scrollIntoView({ block: "center" });
  field.querySelector("[aria-invalid], input, select, textarea, summary")?.focus({ preventScroll: true });
}

// Questions as a form. What is typed is kept as a draft, so a reload loses none of it.

import { el, write } from "../dom.js";
import { say } from "./settings.js";

const LONGEST_TEXT = 5000;
const HANDLE_PIXELS = 28;

/** Return the answers by name, once the form is sent with nothing wrong and `mayGoOn()`. */
export function askQuestions(page, questions, mayGoOn = () => true) {
  const draft = page.draft ?? {};
  const fields = questions.map((question, index) => buildField(question, `question-${index}`, draft[index]));
  const form = page.part("form");
  page.part("questions").replaceChildren(...fields.map((field) => field.element));
  page.on(form, "input", () => {
    page.keepDraft(fields.map((field) => field.typed()));
    for (const field of fields) if (field.isMarked()) field.mark();
  });
  return new Promise((resolve) => {
    page.on(form, "submit", () => {
      if (!mayGoOn()) return;
      const [wrong] = fields.filter((field) => field.mark());
      if (!wrong) return resolve(Object.fromEntries(fields.map((field) => [field.name, field.value()])));
      wrong.element.querySelector("input, textarea").focus({ preventScroll: true });
      wrong.element.scrollIntoView({ block: "center" });
    });
  });
}

function buildField(question, id, draft) {
  const control = CONTROLS[question.type](question, id, draft);
  const error = el("p", { class: "error", id: `${id}-error`, hidden: true });
  const optional = !question.required && el("span", { class: "optional" }, ` ${say("question.optional")}`);
  const element = el(
    "fieldset",
    { class: "question" },
    el("legend", { id }, question.text, optional),
    ...control.elements,
    error,
  );
  const inputs = element.querySelectorAll("input, textarea");
  for (const input of inputs) input.setAttribute("aria-describedby", `${input.getAttribute("aria-describedby") ?? ""} ${error.id}`.trim());
  const value = control.value ?? control.typed;
  if (!question.required && control.clear) element.append(clearButton(element, control, value));
  return {
    element,
    name: question.name,
    typed: control.typed,
    value,
    isMarked: () => !error.hidden,
    mark() {
      const problem = value() === null ? question.required && say("question.required") : control.problem?.();
      write(error, problem || "");
      for (const input of inputs) input.setAttribute("aria-invalid", Boolean(problem));
      return Boolean(problem);
    },
  };
}

/** Radio buttons and sliders have no way back to "no answer" of their own. */
function clearButton(field, control, value) {
  const button = el("button", { type: "button", class: "link small clear", hidden: value() === null }, say("question.clear"));
  field.addEventListener("input", () => (button.hidden = value() === null));
  button.addEventListener("click", () => {
    control.clear();
    field.querySelector("input").focus();
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
  return button;
}

function ticks(type, id, labels, isTicked, look) {
  const inputs = labels.map((_, index) => el("input", { type, name: id, checked: isTicked(index) }));
  const list = el("div", { class: look }, ...labels.map((label, index) => el("label", {}, inputs[index], el("span", {}, label))));
  const ticked = () => inputs.flatMap((input, index) => (input.checked ? [index] : []));
  return { inputs, list, ticked, clear: () => inputs.forEach((input) => (input.checked = false)) };
}

function ends({ low, high }, id) {
  if (!low && !high) return null;
  return el("div", { class: "ends", id: `${id}-ends` }, el("span", {}, low), " ", el("span", {}, high));
}

/** "3,5" is three and a half, but "1,000" could be either one or a thousand. */
function readNumber(text) {
  const plain = text.normalize("NFKC").trim().replace("\u2212", "-");
  const isClear = /^[+-]?(\d{1,15}[.,]?\d*|[.,]\d+)$/.test(plain) && !/^[+-]?[1-9]\d{0,2},\d{3}$/.test(plain);
  return isClear ? Number(plain.replace(",", ".")) : NaN;
}

const CONTROLS = {
  choice({ options }, id, draft) {
    const { list, ticked, clear } = ticks("radio", id, options, (index) => options[index] === draft, "options");
    return { elements: [list], clear, typed: () => options[ticked()[0]] ?? null };
  },

  multiple_choice({ options }, id, draft) {
    const { list, ticked } = ticks("checkbox", id, options, (index) => Boolean(draft?.includes(options[index])), "options");
    const hint = el("p", { class: "hint" }, say("question.several"));
    return { elements: [hint, list], typed: () => (ticked().length ? ticked().map((index) => options[index]) : null) };
  },

  likert(question, id, draft) {
    const labels = question.options ?? Array.from({ length: question.points }, (_, index) => `${index + 1}`);
    const look = question.options ? `options ${labels.length <= 7 ? "across" : ""}` : "scale";
    const { inputs, list, ticked, clear } = ticks("radio", id, labels, (index) => index + 1 === draft, look);
    if (question.low) inputs[0].setAttribute("aria-label", `${labels[0]}, ${question.low}`);
    if (question.high) inputs.at(-1).setAttribute("aria-label", `${labels.at(-1)}, ${question.high}`);
    return { elements: [list, ends(question, id)], clear, typed: () => (ticked().length ? ticked()[0] + 1 : null) };
  },

  slider(question, id, draft) {
    const { min, max, step } = question;
    const labels = ends({ low: question.low ?? `${min}`, high: question.high ?? `${max}` }, id);
    const input = el("input", { type: "range", min, max, step, "aria-labelledby": id, "aria-describedby": labels.id });
    // A handle that starts anywhere would be an answer that nobody gave.
    const setUnset = (isUnset) => {
      input.classList.toggle("unset", isUnset);
      if (isUnset) input.setAttribute("aria-valuetext", say("question.unset"));
      else input.removeAttribute("aria-valuetext");
    };
    if (typeof draft === "number") input.value = draft;
    setUnset(typeof draft !== "number");
    input.addEventListener("input", () => setUnset(false));
    // No browser reports a tap on the very middle, and an iPhone moves the handle only by dragging.
    input.addEventListener("click", ({ offsetX }) => {
      if (!input.classList.contains("unset")) return;
      const share = (offsetX - HANDLE_PIXELS / 2) / (input.clientWidth - HANDLE_PIXELS);
      input.value = min + (max - min) * share;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    });
    const typed = () => (input.classList.contains("unset") ? null : input.valueAsNumber);
    const hint = el("p", { class: "hint" }, say("question.slide"));
    return { elements: [hint, input, labels], clear: () => setUnset(true), typed };
  },

  number({ min, max, step }, id, draft) {
    // A phone's number pad has no minus sign.
    const inputmode = min >= 0 ? "decimal" : "text";
    const input = el("input", { type: "text", class: "short", inputmode, value: draft ?? "", "aria-labelledby": id });
    const value = () => (input.value.trim() ? readNumber(input.value) : null);
    const problem = () => {
      const steps = (value() - (min ?? 0)) / step;
      if (Number.isNaN(value())) return say("question.number");
      if (value() < min) return say("question.min", { min });
      if (value() > max) return say("question.max", { max });
      return Math.abs(steps - Math.round(steps)) > 1e-6 ? say("question.step", { step }) : null;
    };
    return { elements: [input], typed: () => input.value, value, problem };
  },

  text(question, id, draft) {
    const input = el("textarea", { rows: 3, maxlength: LONGEST_TEXT, "aria-labelledby": id }, draft);
    return { elements: [input], typed: () => input.value, value: () => input.value.trim() || null };
  },
};

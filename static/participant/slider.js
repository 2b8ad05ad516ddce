// A slider that has no value until it is given one, and that a finger can scroll across.

import { el } from "../dom.js";
import { say } from "./settings.js";

const HANDLE_PIXELS = 28; // as in the stylesheet
const DRAG_PIXELS = 10;
const MOVING_KEYS = /^(Arrow|Page|Home|End)/;

export class Slider {
  value = null;
  #touch = null;

  constructor({ min, max, step }, attributes, value) {
    const input = (this.input = el("input", { type: "range", min, max, step, ...attributes }));
    const valueAt = ({ clientX }) => {
      const { left, width } = input.getBoundingClientRect();
      return min + ((max - min) * (clientX - left - HANDLE_PIXELS / 2)) / (width - HANDLE_PIXELS);
    };
    this.middle = (min + max) / 2;
    this.show(value);
    input.addEventListener("input", () => this.show(this.#touch ? this.value : input.valueAsNumber));
    // A browser reports nothing when the hidden handle is already where it is sent.
    input.addEventListener("keyup", ({ key }) => this.value === null && MOVING_KEYS.test(key) && this.#set(input.valueAsNumber));
    this.#followPointer(valueAt);
  }

  /** A handle that starts anywhere would be an answer that nobody gave, so null hides it. */
  show(value) {
    const { input } = this;
    input.value = value ?? this.middle;
    this.value = value === null ? null : input.valueAsNumber;
    input.classList.toggle("unset", value === null);
    input.ariaValueText = value === null ? say("question.unset") : null;
  }

  #set(value) {
    this.show(value);
    this.input.dispatchEvent(new Event("change", { bubbles: true }));
  }

  /** Android moves the handle as a finger lands, even to scroll, and an iPhone only by dragging. So neither decides. */
  #followPointer(valueAt) {
    const on = (type, listener) => this.input.addEventListener(type, listener);
    on("pointerdown", ({ pointerType, clientX, clientY }) => {
      this.#touch = pointerType === "touch" ? { clientX, clientY, before: this.value } : null;
    });
    // A touch that cannot be cancelled has only stopped the page from gliding.
    on("touchstart", ({ cancelable }) => this.#touch && (this.#touch.isBrake = !cancelable));
    on("pointermove", (event) => {
      const touch = this.#touch;
      if (!touch) return;
      const [across, down] = ["clientX", "clientY"].map((axis) => Math.abs(event[axis] - touch[axis]));
      touch.isDrag ||= across > Math.max(DRAG_PIXELS, down);
      if (touch.isDrag) this.#set(valueAt(event));
    });
    on("pointerup", (event) => this.#touch && !this.#touch.isBrake && this.#set(valueAt(event)));
    on("pointercancel", () => this.#touch && this.#set(this.#touch.before));
    on("click", (event) => event.detail && event.pointerType !== "touch" && this.value === null && this.#set(valueAt(event)));
    for (const end of ["touchend", "touchcancel"]) on(end, () => (this.#touch = null));
  }
}

// A dot that moves along one axis or two, from -1 to 1, by mouse, touch or keys.

const TAP = 0.05;
const HOLD_AFTER_MS = 200;
const HELD_PER_SECOND = 1;
const MARGIN = 0.75; // in dots, as in the stylesheet
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, -1], ArrowUp: [1, 1] };

export class Pad {
  /** Called just before the position changes. */
  onmoving = () => {};
  #page;
  #inputs;
  #held = new Map();

  constructor(page, axes, position) {
    this.#page = page;
    this.#inputs = [page.part("x"), page.part("y")].slice(0, axes.length);
    const isPlane = axes.length === 2;
    page.part("rater").classList.toggle("plane", isPlane);
    for (const name of ["y", "y-low", "y-high", "vertical"]) page.part(name).hidden = !isPlane;
    axes.forEach((axis, index) => {
      const input = this.#inputs[index];
      for (const end of ["low", "high"]) page.part(`${"xy"[index]}-${end}`).textContent = axis[end];
      input.setAttribute("aria-label", page.say("track.axis", { ...axis, name: axis.name ?? axis.question ?? page.say("track.title_plain") }));
      // Screen readers set these inputs directly.
      page.on(input, "input", () => this.#shift(index, input.value / 100 - this.position[index]));
    });
    this.#moveTo(axes.map((_, index) => position?.[index] ?? 0));
    this.#followPointer(page.part("pad"));
    this.#followKeys();
  }

  #moveTo(position) {
    this.onmoving();
    this.position = position.map((value) => Math.max(-1, Math.min(1, value)));
    this.position.forEach((value, index) => {
      this.#page.part("rater").style.setProperty(`--${"xy"[index]}`, value);
      this.#inputs[index].value = value * 100;
    });
  }

  #shift(axis, by) {
    this.#moveTo(this.position.map((value, index) => (index === axis ? value + by : value)));
  }

  #followPointer(pad) {
    const follow = ({ clientX, clientY }) => {
      const { left, top, width, height } = pad.getBoundingClientRect();
      const margin = MARGIN * this.#page.part("dot").offsetWidth;
      const across = (clientX - left - width / 2) / (width / 2 - margin);
      const up = (top + height / 2 - clientY) / (height / 2 - margin);
      this.#moveTo([across, up].slice(0, this.position.length));
    };
    this.#page.on(pad, "pointerdown", (event) => {
      if (event.button) return;
      pad.setPointerCapture(event.pointerId);
      follow(event);
    });
    this.#page.on(pad, "pointermove", (event) => pad.hasPointerCapture(event.pointerId) && follow(event));
  }

  /** A held key moves the dot at one speed, whatever the keyboard's own rate of repeats. */
  #followKeys() {
    const page = this.#page;
    const push = (key, by) => {
      const [axis, sign] = ARROWS[key];
      this.#shift(Math.min(axis, this.position.length - 1), sign * by);
    };
    page.on(document, "keydown", (event) => {
      const isElsewhere = event.target.closest?.("dialog") || event.altKey || event.metaKey || event.ctrlKey;
      if (!(event.key in ARROWS) || isElsewhere) return;
      event.preventDefault();
      if (this.#held.has(event.key)) return;
      push(event.key, TAP);
      this.#held.set(event.key, performance.now() + HOLD_AFTER_MS);
    });
    page.on(document, "keyup", (event) => this.#held.delete(event.key));
    page.on(window, "blur", () => this.#held.clear());
    const glide = setInterval(() => {
      const now = performance.now();
      for (const [key, since] of this.#held) {
        if (now <= since) continue;
        push(key, ((now - since) / 1000) * HELD_PER_SECOND);
        this.#held.set(key, now);
      }
    }, 20);
    page.signal.addEventListener("abort", () => clearInterval(glide));
  }
}

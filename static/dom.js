// Making and changing elements, for the participant's page and the admin pages. Text always stays text.

export const byId = (id) => document.getElementById(id);

/** Make an element. Attributes that begin with "on" are listeners; false, null and undefined are left out. */
export const el = (tag, ...rest) => filled(document.createElement(tag), ...rest);
export const svg = (tag, ...rest) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function filled(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(isShown));
  return element;
}

const isShown = (value) => value !== false && value !== null && value !== undefined;

/** Set an element's text, and hide it if there is none. */
export function write(element, text) {
  element.textContent = text ?? "";
  element.hidden = !text;
}

/** Unlike a disabled button, a locked one keeps its focus, and screen readers find it. */
export const lock = (button, isLocked) => button.setAttribute("aria-disabled", isLocked);
export const isLocked = (button) => button.getAttribute("aria-disabled") === "true";

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Copy what stands just before a button, which says `done` for a moment and then `usual` again. */
export function copyBeside(button, usual, done) {
  const source = button.previousElementSibling;
  if (source.select) source.select();
  else getSelection().selectAllChildren(source);
  // The newer clipboard interface is missing on plain HTTP. If this fails too, the text is at least selected.
  if (!document.execCommand("copy")) return false;
  button.textContent = done;
  setTimeout(() => (button.textContent = usual), 2000);
  return true;
}

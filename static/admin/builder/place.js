// A place in the settings being edited. What nobody has set stays unset, so the study file keeps only choices.

const setAside = new WeakMap();

export class Place {
  /** `fallback` is the schema's default. */
  constructor(parent, key, fallback) {
    Object.assign(this, { parent, key, fallback: withoutNulls(fallback) });
    this.path = parent?.path ? `${parent.path}.${key}` : String(key);
  }

  static root(settings, onChange) {
    return Object.assign(new Place(null, ""), { get: () => settings, set: onChange });
  }

  child(key, fallback) {
    return new Place(this, key, fallback);
  }

  get() {
    const container = this.parent.get() ?? this.parent.#defaultList();
    return container?.[this.key] ?? undefined;
  }

  /** What is in force here, set or not. */
  get value() {
    return this.get() ?? this.fallback;
  }

  /** Setting anything inside a default list makes the whole list a choice. */
  set(value) {
    const container = this.parent.get() ?? this.parent.#defaultList() ?? {};
    if (value === undefined) delete container[this.key];
    else container[this.key] = value;
    this.parent.set(container);
  }

  /** Take the value out of the settings, but remember it for as long as the page is open. */
  putAway() {
    const value = this.get();
    if (value === undefined) return;
    this.set(undefined);
    setAside.set(this.parent.get(), { ...setAside.get(this.parent.get()), [this.key]: value });
  }

  /** Set the value that was put away, if there is one. */
  bringBack() {
    const kept = setAside.get(this.parent.get());
    if (kept?.[this.key] === undefined) return;
    this.set(kept[this.key]);
    delete kept[this.key];
  }

  #defaultList() {
    return Array.isArray(this.fallback) ? this.fallback : undefined;
  }
}

export function withoutNulls(value) {
  return value == null ? undefined : JSON.parse(JSON.stringify(value, (_, each) => each ?? undefined));
}

// Carrying one person's edits over to a design that someone else has changed meanwhile.

import { labelOf, sentence } from "./parts.js";
import { withoutNulls } from "./place.js";

const isObject = (value) => value?.constructor === Object;
const isEntries = (value) => Array.isArray(value) && value.every(isObject);

/** The form keeps numbers as they were typed, and the server has its own order of keys. */
function isSame(a, b) {
  if (a == null || b == null) return a == b;
  if (typeof a === "number" || typeof b === "number") return Number(a) === Number(b);
  if (typeof a !== "object" || typeof b !== "object") return a === b;
  return Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
}

/** Every value that is set, with the keys that lead to it but not its position in a list. */
function facts(value, path = "") {
  if (Array.isArray(value)) return value.flatMap((each) => facts(each, path));
  if (isObject(value)) return Object.entries(value).flatMap(([key, each]) => facts(each, `${path}.${key}`));
  return [`${path}=${value}`];
}

function distance(a, b) {
  const balance = new Map();
  for (const [value, sign] of [[a, 1], [b, -1]])
    for (const fact of facts(value)) balance.set(fact, (balance.get(fact) ?? 0) + sign);
  return [...balance.values()].reduce((sum, each) => sum + Math.abs(each), 0);
}

/** The first of `drafts` that is most like `design`. */
export const nearest = (drafts, design) =>
  drafts.reduce((best, each) => (distance(each, design) < distance(best, design) ? each : best));

/**
 * `theirs`, with whatever was changed on the way from `before` to `mine`. Where both changed one thing,
 * `mine` wins and `clashes` names it.
 */
export function withEdits(schema, theirs, before, mine) {
  const clashes = [];
  const merged = merge({ schema, labels: [], clashes }, theirs, before, mine);
  return { merged, clashes };
}

const inside = (at, label, schema) => ({ ...at, schema, labels: [...at.labels, label] });
const noteClash = (at) => at.clashes.push(at.labels.join(" › "));

function merge(at, theirs, before, mine) {
  if (isSame(before, mine) || isSame(theirs, mine)) return theirs;
  if (isSame(before, theirs)) return mine;
  // A list that nobody has set has its usual entries, and a group of settings is empty until one is set.
  const isGroup = at.schema?.type === "object";
  const usual = Array.isArray(at.schema?.default) ? withoutNulls(at.schema.default) : isGroup ? {} : undefined;
  const [their, old, my] = [theirs, before, mine].map((each) => each ?? usual);
  if (isObject(their) && isObject(my)) return mergeFields(at, their, old ?? {}, my);
  if ([their, old ?? [], my].every(isEntries)) return mergeEntries(at, their, old ?? [], my);
  noteClash(at);
  return mine;
}

function mergeFields(at, theirs, before, mine) {
  const { properties } = at.schema?.anyOf?.find((each) => each.properties) ?? at.schema ?? {};
  const merged = Object.keys({ ...theirs, ...before, ...mine }).map((key) => {
    const schema = properties?.[key];
    const label = schema?.form ? labelOf(schema, { key }) : key;
    return [key, merge(inside(at, label, schema), theirs[key], before[key], mine[key])];
  });
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

/** Entries have no ids. One stays itself while it keeps its kind, and its name or its wording. */
const mayBeOne = (a, b) =>
  a.$kind === b.$kind && (a.name === b.name || ["question", "text"].some((key) => a[key] && a[key] === b[key]));

/** What each entry of `before` has become in `after`. The most alike are paired first. */
function successors(before, after) {
  const turn = (list, entry) => list.filter((each) => mayBeOne(each, entry)).indexOf(entry);
  const pairs = before.flatMap((a) =>
    after
      .filter((b) => mayBeOne(a, b))
      .map((b) => ({ a, b, cost: [Number(a.name !== b.name), distance(a, b), Math.abs(turn(before, a) - turn(after, b))] })),
  );
  pairs.sort((x, y) => x.cost.map((each, index) => each - y.cost[index]).find(Boolean) ?? 0);
  const found = new Map();
  for (const { a, b } of pairs) if (!found.has(a) && ![...found.values()].includes(b)) found.set(a, b);
  return found;
}

/** Each entry once, with what it was `before`, and is in `theirs` and in `mine`. */
function histories(theirs, before, mine) {
  const [toTheirs, toMine] = [successors(before, theirs), successors(before, mine)];
  const all = before.map((entry) => ({ before: entry, theirs: toTheirs.get(entry), mine: toMine.get(entry) }));
  for (const entry of theirs) if (!all.some((each) => each.theirs === entry)) all.push({ theirs: entry });
  for (const entry of mine) {
    if (all.some((each) => each.mine === entry)) continue;
    const isTwin = (other) => (entry.name ? other.name === entry.name : isSame(other, entry));
    const addedByBoth = all.find((each) => !each.before && !each.mine && isTwin(each.theirs));
    if (addedByBoth) addedByBoth.mine = entry;
    else all.push({ mine: entry });
  }
  return all;
}

/** The order of whoever moved entries, with each of the other's additions after the entry that it followed. */
function ordered(at, before, theirs, mine) {
  const shared = (list) => list.filter((each) => each.before && each.theirs && each.mine);
  const differ = (a, b) => shared(a).some((each, index) => each !== shared(b)[index]);
  if (differ(before, mine) && differ(before, theirs) && differ(mine, theirs)) noteClash(inside(at, "Order"));
  const [order, other] = differ(before, mine) ? [[...mine], theirs] : [[...theirs], mine];
  for (const [index, each] of other.entries())
    if (!order.includes(each)) order.splice(order.indexOf(other[index - 1]) + 1, 0, each);
  return order;
}

function mergeEntries(at, theirs, before, mine) {
  const all = histories(theirs, before, mine);
  const lists = Object.entries({ before, theirs, mine }).map(([whose, list]) =>
    list.map((entry) => all.find((each) => each[whose] === entry)),
  );
  const { kinds, items } = at.schema?.anyOf?.find((each) => each.items) ?? at.schema ?? {};
  return ordered(at, ...lists).flatMap((each, index) => {
    const entry = each.mine ?? each.theirs;
    // Without its type, an entry that was removed is not taken for an empty group of settings.
    const { label, properties } = kinds?.[entry.$kind] ?? items ?? {};
    const here = inside(at, label ?? sentence(entry.name ?? index + 1), { properties });
    return merge(here, each.theirs, each.before, each.mine) ?? [];
  });
}

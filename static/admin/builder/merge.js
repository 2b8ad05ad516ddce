// Carrying one person's edits over to a design that someone else has changed meanwhile.

const isObject = (value) => value?.constructor === Object;

/** `theirs`, with whatever was changed on the way from `before` to `mine`. A list counts as one value. */
export function withEdits(theirs, before, mine) {
  if (JSON.stringify(before) === JSON.stringify(mine)) return theirs;
  if (!isObject(theirs) || !isObject(mine)) return mine;
  const keys = Object.keys({ ...theirs, ...before, ...mine });
  const merged = keys.map((key) => [key, withEdits(theirs[key], before?.[key], mine[key])]);
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

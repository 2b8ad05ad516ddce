// Numbers as people type and read them in the study's language.

import { settings } from "./settings.js";

const PLAIN = /^[+-]?(\d{1,15}[.,]?\d*|[.,]\d+)$/;
const GROUPED = /^([+-]?[1-9]\d{0,2}([ .,])\d{3}(?:\2\d{3}){0,3})(?:(?!\2)[.,](\d+))?$/;

export const writeNumber = (number) => number.toLocaleString(settings.language, { useGrouping: false, maximumFractionDigits: 15 });

/** What a text can mean: no number, one, or two, as "1.000" may be a thousand or one. */
export function meaningsOf(text) {
  const typed = text.normalize("NFKC").trim().replace("\u2212", "-");
  const [, whole, mark, fraction = 0] = typed.match(GROUPED) ?? [];
  const grouped = whole ? [Number(`${whole.replaceAll(mark, "")}.${fraction}`)] : [];
  const plain = PLAIN.test(typed) ? [Number(typed.replace(",", "."))] : [];
  // The language's own decimal mark settles it, unless the last digit is a zero that only a thousand needs.
  const isFraction = plain.length && writeNumber(0.5).includes(mark) && !typed.endsWith("0");
  return isFraction ? plain : [...grouped, ...plain];
}

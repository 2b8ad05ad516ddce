"""What the text of a cell means: a column's name, or a number."""

import re
import unicodedata

import numpy as np

from antiphon.arrays import Floats

NO_VALUE = frozenset(
    {"", "na", "n/a", "#n/a", "nan", "<na>", "null", "-", "–", "—", ".", "?"}
    | {"consent_revoked", "data_expired", "--undefined--"}  # Prolific's, and Praat's
)
MISSING = NO_VALUE | {"none", "prefer not to say", "prefer not to answer"}
"""In place of a number. Among words, the last three are answers."""
YES = frozenset({"1", "1.0", "true", "t", "yes", "y", "x", "wahr", "vrai", "ja", "oui"})
NO = frozenset({"0", "0.0", "false", "f", "no", "n", "falsch", "faux", "nein", "non"})
FAILED_FORMULA = re.compile(r"#[¡¿]?[A-ZА-ЯÀ-Þ/0]{3,12}[!?]|#{3,}|Err:\d{3}")
"""#DIV/0! and its kin in any language, the #### of a narrow column, and LibreOffice's Err:502."""

_SPELLINGS = {
    ".": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(,\d{3})+|(?=\.\d))(\.\d*)?(e[-+]?\d+)?"),
    ",": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+|(?=,\d))(,\d*)?(e[-+]?\d+)?"),
}
_THOUSANDS_GAP = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_CODES = (
    *(sign * code for code in (9999, 999, 998, 997, 888, 777, 99, 98, 97, 88, 77, 66) for sign in (-1, 1)),
    *(-9, -1),
)


def missing_codes(values: Floats) -> dict[int, bool]:
    """The numbers that may stand for a missing answer, as -99 does, and whether they surely do."""
    others = values[~np.isnan(values) & ~np.isin(values, _CODES)]
    if len(steps := np.unique(others)) < 2:
        return {}
    reach = abs(steps).max()
    is_short_scale = reach <= 10 and np.median(np.diff(steps)) <= 1
    found = {}
    for code in (code for code in _CODES if code in values):
        if abs(code) > 9 * reach and (is_short_scale or abs(code) > 100):
            found[code] = True
        elif code > 0 or steps[0] < 0:
            continue
        elif code < -9:  # a slider from -100 would soon give another negative answer
            found[code] = len(others) >= 10
        elif is_short_scale and (code == -9 or (steps[0] >= 1 and len(steps) > 3)):
            found[code] = True
        elif reach > 10:
            found[code] = False
    return found


def odd_codes(values: Floats) -> list[int]:
    """Those that stand out as a code would: the only negative number, or far beyond the rest."""
    others = values[~np.isnan(values) & ~np.isin(values, _CODES)]
    if not len(others):
        return []
    reach = abs(others).max()
    is_one_sided = others.min() >= 0 and reach > 3
    return [c for c in _CODES if c in values and (abs(c) > 9 * reach > 0 or (c < 0 and is_one_sided))]


def name_key(name: str) -> str:
    """What stays of a name without its case, spaces and punctuation: `Item A` is `item_a`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def words(title: str) -> tuple[str, ...]:
    """`audioUrl1` is audio, url and 1."""
    return tuple(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower()))


def number_readings(text: str) -> dict[str, float]:
    """The number that `text` spells under each decimal mark that fits it: two for 1,234, none for a word."""
    text = _THOUSANDS_GAP.sub("", unicodedata.normalize("NFKC", text).lower().replace("−", "-"))
    return {
        mark: float(text.replace("," if mark == "." else ".", "").replace(",", "."))
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(text)
    }

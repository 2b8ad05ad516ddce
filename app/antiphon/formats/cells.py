"""What the text of a cell means: a column's name, or a number."""

import re
import unicodedata

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "<na>", "null", "none", "-", "–", "—", ".", "?"})
YES = frozenset({"1", "1.0", "true", "t", "yes", "y", "x", "wahr", "vrai", "ja", "oui"})
NO = frozenset({"0", "0.0", "false", "f", "no", "n", "falsch", "faux", "nein", "non"})
FAILED_FORMULA = re.compile(r"#[¡¿]?[A-ZА-ЯÀ-Þ/0]{3,12}[!?]|#{3,}|Err:\d{3}")
"""#DIV/0! and its kin in any language, the #### of a narrow column, and LibreOffice's Err:502."""

_SPELLINGS = {
    ".": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(,\d{3})+|(?=\.\d))(\.\d*)?(e[-+]?\d+)?"),
    ",": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+|(?=,\d))(,\d*)?(e[-+]?\d+)?"),
}
_THOUSANDS_GAP = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")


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

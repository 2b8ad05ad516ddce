"""Reading a column of choices, which may hold an excerpt's id, A or B, a number, or the user's own values."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from antiphon.arrays import Integers
from antiphon.errors import InputError
from antiphon.formats.cells import MISSING, name_key, number_readings
from antiphon.formats.identifiers import id_key
from antiphon.formats.layout import Choice
from antiphon.formats.tables import Table
from antiphon.judgements.tasks import CHOICES
from antiphon.phrases import listing, quoted

A, TIE, B = CHOICES["a"], CHOICES["tie"], CHOICES["b"]
BLANK, _UNREADABLE = 8, 9
"""Beside the grades, for a row without an answer and for one that a reading does not fit."""

READINGS = {
    "id": "the chosen excerpt's id",
    "ab": "A or B",
    "12": "1 for A and 2 for B",
    "10": "1 for A and 0 for B",
    "01": "0 for A and 1 for B",
}
_LABELS = ("", "item", "option", "clip", "sound", "audio", "sample", "model", "key")
_LEFT, _RIGHT = (
    ("l", "first", "arrowleft", "leftarrow", "leftvote"),
    ("r", "second", "arrowright", "rightarrow", "rightvote"),
)
_WORDS = {
    "id": {},
    "ab": {
        **dict.fromkeys((*_LEFT, *(label + side for label in _LABELS for side in ("a", "left"))), A),
        **dict.fromkeys((*_RIGHT, *(label + side for label in _LABELS for side in ("b", "right"))), B),
    },
    "12": {"1": A, "2": B},
    "10": {"1": A, "true": A, "yes": A, "0": B, "false": B, "no": B},
    "01": {"1": B, "true": B, "yes": B, "0": A, "false": A, "no": A},
}
_TIES = (
    *("tie", "tied", "draw", "equal", "same", "both", "neither", "ab", "=", "0.5", "undecided"),
    *("nopreference", "nodifference", "aboutthesame", "tiebothbad", "bothbad", "bothgood"),
    *("tievote", "bothbadvote"),
)
_BLANKS = (
    *MISSING,
    *("notselected", "skip", "skipped", "timeout", "noresponse", "noanswer", "missing", "[]", "-99"),
)
_NEUTRAL = dict.fromkeys(_BLANKS, BLANK) | dict.fromkeys(_TIES, TIE)
_ONLY_ANSWER = re.compile(r'^\{"[^"]*": ?"([^"]*)"\}$')
"""To a survey of jsPsych's."""
_MEANINGS = {**CHOICES, "blank": BLANK}
_MEANING = re.compile(rf"(?:^|[,;\s])\s*({'|'.join(_MEANINGS)})\s*=", re.IGNORECASE)


def read_choices(
    table: Table, column: str, pairs: pd.DataFrame, titles: tuple[str, str], choice: Choice
) -> Integers:
    """The grade of each of `pairs`, or BLANK. With `auto`, every reading that fits must agree.

    `titles` are what the table calls A and B, which a choice may name.
    """
    cells, a, b = table.frame.loc[pairs.index, column], pairs["item_a"], pairs["item_b"]
    readings = _readings(table, column, titles, choice)
    grades = {name: _looked_up(cells, _NEUTRAL | words) for name, words in readings.items()}
    if "id" in grades:
        # Where two columns name an excerpt, the first may be enough to tell which was chosen.
        x, y = (table.frame.loc[pairs.index, title] for title in titles)
        if not (x.equals(a) and y.equals(b)):
            _read_ids(grades["id"], cells, x, y)
        _read_ids(grades["id"], cells, a, b)
        grades["id"][(a == b).to_numpy()] = BLANK  # set aside, whatever was chosen
    unread = {name: each == _UNREADABLE for name, each in grades.items()}
    fitting = [name for name in grades if not unread[name].any()]
    if not fitting:
        nearest = min(unread, key=lambda name: unread[name].sum())
        line = cells.index[unread[nearest].argmax()]
        problem = f"the choice {quoted(cells[line])} between {quoted(a[line])} and {quoted(b[line])}"
        if choice != "auto" or (nearest == "id" and unread["id"].mean() < 0.5):
            expected = READINGS.get(nearest, "a value given for A or B")
            raise table.error(line, f"{problem} is not {expected}, a tie or a blank.")
        # No mapping is suggested: 0, 1 and 2 are a tie, A and B in one lab, and A, B and a tie in the next.
        holder = f"Column {quoted(column)} holds"
        sides = f"A ({quoted(titles[0])}), B ({quoted(titles[1])})"
        if table.rows_per_line > 1:  # the file has no columns of those names
            holder, sides = "The answers are", "A (the first), B"
        raise table.error(
            line,
            f"{problem} is unclear. {holder} {listing(sorted(set(cells) - {''}), 8)}. "
            f"Say which values mean {sides} and a tie, with "
            "--choice a=VALUE,b=VALUE,tie=VALUE. If they are grades, use --grade and --scale.",
        )
    if any((grades[name] != grades[fitting[0]]).any() for name in fitting[1:]):
        ways = ", or ".join(f"{READINGS[name]} (--choice {name})" for name in fitting)
        raise InputError(f"{table.name}: column {quoted(column)} could hold {ways}. Say which.")
    return grades[fitting[0]]


def _readings(
    table: Table, column: str, titles: tuple[str, str], choice: Choice
) -> dict[str, dict[str, int]]:
    """The readings to try, each with its words for A and B."""
    if isinstance(choice, Mapping) or "=" in str(choice):
        return {"own": _own_words(choice)}
    known = _WORDS | {"ab": {_word(titles[0]): A, _word(titles[1]): B} | _WORDS["ab"]}
    name = str(choice).lower().replace("/", "")
    given = set(map(_word, table.frame[column].unique()))
    if given & {"a", "b"}:  # the keys A and L lie at the two ends of a keyboard
        known["ab"] = {word: side for word, side in known["ab"].items() if word not in ("l", "r")}
    plugin = table.find("trial_type")
    if plugin and any("button" in kind for kind in table.frame[plugin].unique()):
        if name == "12" and "0" in given:
            raise InputError(
                f"{table.name}: jsPsych numbers its buttons from 0. Say which mean A, B and a tie, "
                "with --choice a=VALUE,b=VALUE,tie=VALUE."
            )
        if name == "auto":
            del known["12"]
    if name == "auto":
        return known
    if name not in known:
        raise InputError(
            f"The choice can be read as auto, {', '.join(READINGS)} or a=VALUE,b=VALUE,tie=VALUE, "
            f"not as {choice!r}."
        )
    return {name: known[name] | ({"0": TIE} if name == "12" else {})}


def _own_words(choice: Choice) -> dict[str, int]:
    if isinstance(choice, str):
        before, *rest = _MEANING.split(choice)
        given = [(before, "")] * bool(before) + list(zip(rest[::2], rest[1::2], strict=True))
    else:
        lists = {meaning: np.atleast_1d(np.array(values, object)) for meaning, values in choice.items()}
        given = [(meaning, str(value)) for meaning, values in lists.items() for value in values]
    meanings = {meaning.lower() for meaning, _ in given}
    if not {"a", "b"} <= meanings <= set(_MEANINGS):
        raise InputError("Give the values that mean a and b, and perhaps tie and blank, as in a=f,b=j,tie=x.")
    words: dict[str, int] = {}
    for meaning, value in given:
        grade = _MEANINGS[meaning.lower()]
        if not (word := _word(value.strip())):
            raise InputError(f"Give a value for {meaning}. An empty cell is always a missing answer.")
        if words.setdefault(word, grade) != grade:
            raise InputError(f"The choice {quoted(value)} is given two meanings.")
    return words


def _word(text: str) -> str:
    """A cell without what does not matter: `2.0` is 2, and `['Left']`, as PsychoPy writes a key, is left."""
    text = _ONLY_ANSWER.sub(r"\1", text).casefold().removeprefix("['").removesuffix("']")
    if len(numbers := set(number_readings(text).values())) == 1:
        return f"{numbers.pop() + 0.0:g}"
    # Signs stay, since A+ is not A-.
    return text if text in MISSING or re.search(r"[-+<>=]$|[<>=]|-\d", text) else name_key(text) or text


def _looked_up(cells: pd.Series, words: Mapping[str, int]) -> Integers:
    codes, texts = pd.factorize(cells)
    grades: Integers = np.array([words.get(_word(text), _UNREADABLE) for text in texts])[codes]
    return grades


def _read_ids(grades: Integers, cells: pd.Series, a: pd.Series, b: pd.Series) -> None:
    exact, names = pd.factorize(np.concatenate([a, b, cells]))
    loose = pd.factorize(np.array([id_key(name) for name in names], object))[0][exact]
    for first, second, chosen in (loose.reshape(3, -1), exact.reshape(3, -1)):
        grades[(chosen == second) & (chosen != first)] = B
        grades[(chosen == first) & (chosen != second)] = A

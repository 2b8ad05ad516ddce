"""What figures call excerpts and participants: short enough to fit, and never two alike."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import plotly.graph_objects as go

from antiphon.analysis.figures.base import plain

# A number or a word with the punctuation after it. A long run of either counts as several.
_WORD = re.compile(r"(\d{1,8}|[A-Z]{2,12}(?![a-z])|[^\W\d_][^\W\d_A-Z]{0,11}|.)[\W_]{0,3}")
_WIDE, _NARROW, _HOVER = 44, 20, 90


class Names:
    """Labels for some of `items`, which tell them from all the others. A title stands in for its id."""

    def __init__(self, items: Iterable[str], titles: Mapping[str, str] | None = None) -> None:
        given = {item: " ".join((titles or {}).get(item, item).split()) for item in items}
        uses = Counter(given.values())
        self.full = {
            item: f"{name} · {item}" if uses[name] > 1 and item in (titles or ()) else name
            for item, name in given.items()
        }

    def short(self, items: Sequence[str], most: int) -> list[str]:
        """Of about `most` characters, or as many more as it takes. They are not yet escaped."""
        cut = [self._shortened(self.full[item], most) for item in items]
        uses = Counter(dict(zip(items, cut, strict=True)).values())
        return [name if uses[name] == 1 else self.full[item] for item, name in zip(items, cut, strict=True)]

    def labels(self, items: Sequence[str], most: int = _WIDE) -> list[str]:
        return list(map(plain, self.short(items, most)))

    def playable(self, items: Sequence[str], details: Sequence[str]) -> dict[str, Any]:
        """Trace options that name each point on hover and carry its id, so that a click can play it."""
        named = zip(self.labels(items, _HOVER), details, strict=True)
        return {
            "customdata": [[item] for item in items],
            "hovertext": [f"<b>{name}</b><br>{more}" for name, more in named],
            "hoverinfo": "text",
        }

    def put_on(
        self, figure: go.Figure, axis: str, items: Sequence[str], places: Iterable[float], most: int = _WIDE
    ) -> None:
        """Name an axis's ticks. The page takes shorter names from the layout's `meta` on a narrow screen."""
        ticks = {"tickvals": list(map(float, places)), "ticktext": self.labels(items, most)}
        narrow = {**(figure.layout.meta or {}), axis: self.labels(items, min(_NARROW, 2 * most // 3))}
        figure.update_layout({axis: ticks}, meta=narrow)

    @cached_property
    def _beginnings(self) -> Counter[str]:
        """How many names begin with each run of words."""
        return Counter(name[: word.end(1)] for name in self.full.values() for word in _WORD.finditer(name))

    def _shortened(self, name: str, most: int) -> str:
        """Keep each word at which the name parts from another, then what numbers count, then the rest."""
        if _length(name) <= most:
            return name
        found = list(_WORD.finditer(name))
        words, sharing = (
            [word[0] for word in found],
            [self._beginnings[name[: word.end(1)]] for word in found],
        )
        before = [len(self.full), *sharing]
        kept = {place for place, count in enumerate(sharing) if count < before[place]} or {0}
        # Where one name is the beginning of another, only its end tells them apart.
        last = len(words) - 1 if sharing[-1] > 1 else max(kept)
        kept.add(last)
        numbered = [[place - 1] for place in sorted(kept) if place and words[place][0].isdigit()]
        for side in (
            *numbered,
            [0],
            range(last + 1, len(words))[:1],
            range(last),
            range(last + 1, len(words)),
        ):
            for place in side:
                if _length(_joined(words, kept | {place})) > most:
                    break
                kept.add(place)
        return _joined(words, kept)


def is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


def _length(text: str) -> int:
    return len(text) + sum(map(is_wide, text))


def _joined(words: Sequence[str], kept: set[int]) -> str:
    text = "".join(word if place in kept else "…" for place, word in enumerate(words))
    return re.sub(r"[\s_.,:;·(-]*…+", "…", text)

"""The pair that a column's title names, as in `Which is warmer? harp vs oboe`."""

import re
from collections import Counter
from typing import NamedTuple

from antiphon.formats.tables import Table
from antiphon.formats.usual_names import twins

_VERSUS = r"[ _](?i:vs\.?|versus)[ _]"
_BRACKETED = re.compile(rf"[(（](?=[^()（）]*[)）])([^()（）]*?{_VERSUS}[^()（）]*)[)）]")
_BETWEEN_PHRASES = re.compile(r" [-–] |[?:](?:\s|$)|[\[\]\n？：]")
_VERSION = re.compile(r" ?(\S+ )?\S*\d\S*( \S+)? ?")
"""Such as the 2 of FastSpeech 2, which is part of a name."""
_INSTRUCTION = re.compile(r"^(?:please )?(?:compare|listen to) ", re.IGNORECASE)
_SERIAL = re.compile(r"(?P<word>[^\W\d_]*)[ _]?(?P<number>\d+(?:[._]\d+)*)(?P<stop>[.)]?)[ _]+(?=\S)")
"""Such as `Q1 ` or `2. `, but also the start of `32 kbps`."""
_OF_QUESTIONS = {"qid", "question", "pair", "trial", "comparison"}
_MOST_WORDS = 12
"""Of a name."""


class Titled(NamedTuple):
    a: str
    b: str
    question: str
    """The rest of the title, without its numbers."""


def pairs_in_titles(table: Table) -> dict[str, Titled]:
    """By column, from its name or from its question in Qualtrics."""
    titled = {
        column: found
        for column in table.frame.columns
        if (found := _pair_in(column) or _pair_in(table.questions.get(column, "")))
    }
    pairs = [each._replace(a=_INSTRUCTION.sub("", each.a)) for each in _unnumbered(list(titled.values()))]
    if len(pairs) > 1 and len(set(pairs)) == 1 and twins(pairs[0][:2]):  # Clip A vs Clip B, for any clips
        return {}
    return dict(zip(titled, _without_surrounding_words(pairs), strict=True))


def _pair_in(title: str) -> Titled | None:
    phrases = [phrase.strip() for phrase in _BETWEEN_PHRASES.split(_BRACKETED.sub(r"[\1]", title))]
    if "Timing" in phrases or "Display Order" in phrases:  # what Qualtrics records about a question
        return None
    for at, phrase in enumerate(phrases):
        if len(names := re.split(_VERSUS, phrase)) == 2 and not re.search("_DO(_|$)", phrase):
            return Titled(names[0].strip(), names[1].strip(), _question(*phrases[:at], *phrases[at + 1 :]))
    return None


def _question(*phrases: str) -> str:
    return " ".join(re.sub(r"\d+[.)]?", "", " ".join(phrases)).split())


def _unnumbered(found: list[Titled]) -> list[Titled]:
    """Numbers before A go if they read like questions', or if the pairs meet only without them."""
    serials = [_SERIAL.match(each.a) for each in found]
    numbers = [serial["number"] for serial in serials if serial]
    kinds = {serial.group("word", "stop") for serial in serials if serial}
    of_b = {serial.group("word", "stop") for each in found if (serial := _SERIAL.match(each.b))}
    if len(kinds) != 1 or kinds & of_b:  # such as Song 1 dry vs Song 1 wet
        return found
    [(word, stop)] = kinds
    bare = [
        each._replace(a=each.a[serial.end() :]) if serial else each
        for each, serial in zip(found, serials, strict=True)
    ]
    lowest = min(int(re.split("[._]", number)[0][:9]) for number in numbers)
    is_of_questions = stop or word == "Q" or word.lower() in _OF_QUESTIONS or (word == "q" and lowest == 1)
    may_count = all(serials) and (len(word) > 1 or word == "q" or lowest <= 1)  # unlike 5.1, or 64 mp3
    meet = may_count and _on_both_sides(bare) and all(each.a != each.b for each in bare)
    return bare if is_of_questions or meet else found


def _on_both_sides(found: list[Titled]) -> set[str]:
    return {each.a for each in found} & {each.b for each in found}


def _without_surrounding_words(found: list[Titled]) -> list[Titled]:
    """Among titles such as `Try harp vs oboe`, no name is on both sides until `Try` is left out."""
    if _on_both_sides(found):
        return found
    firsts = [{name: a.removesuffix(name) for name in _shortened(a, end=True)} for a, _, _ in found]
    seconds = [{name: b.removeprefix(name) for name in _shortened(b, end=False)} for _, b, _ in found]
    names = set().union(*firsts) & set().union(*seconds)
    bare = [
        Titled(a, b, _question(each.question, first[a].rstrip(", "), second[b].rstrip(".!")))
        for each, first, second, a, b in zip(
            found, firsts, seconds, _names(firsts, names), _names(seconds, names), strict=True
        )
    ]
    return found if not names or any(each.a == each.b for each in bare) else bare


def _shortened(text: str, *, end: bool) -> list[str]:
    """The text, and then ever fewer of its last or first words."""
    words = text.split(" ")
    counts = range(min(len(words) - 1, _MOST_WORDS), 0, -1)
    return [
        text,
        text if end else text.rstrip(".!"),
        *(" ".join(words[-count:] if end else words[:count]) for count in counts),
    ]


def _names(sides: list[dict[str, str]], on_both: set[str]) -> list[str]:
    """Each side has its possible names, with what they leave over, which other titles must have too."""
    left = {next((side[name] for name in side if name in on_both), "") for side in sides}
    times = Counter(words for side in sides for words in set(side.values()))
    usual = {words for words in left if words and times[words] > 1 and not _VERSION.fullmatch(words)}
    if not all(usual.intersection(side.values()) for side in sides):
        usual = set()
    return [next((name for name in side if side[name] in usual), next(iter(side))) for side in sides]

"""A version of a study: its design and excerpts, frozen."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal

from antiphon.audio import STANDARD, AudioFormat
from antiphon.audio.recipe import Loudness, Recipe
from antiphon.judgements.origins import Origin
from antiphon.studies.design.entry import Length, Lengths
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.schema import Design

Levelling = Literal["each", "source"]


@dataclass(frozen=True, slots=True)
class Excerpt:
    item: str
    file_name: str
    original: str
    """The SHA-256 of the file that it was cut from, which is also its store key."""
    clip: str
    """The store key of the FLAC file that participants hear."""
    start: float
    seconds: float
    gain: float
    loudness: float
    system: str | None = None
    source: str | None = None
    details: dict[str, str] = field(default_factory=dict)
    """Kept only in a study of systems, whose trials may show them."""
    low_pass: int | None = None
    """In Hz, for an anchor. Its original is the reference's."""


@dataclass(frozen=True)
class ExcerptSet:
    """Every excerpt at one length, with the recipe as it was applied."""

    made_from: str
    """A hash of the files and settings, which tells whether a later version can reuse it."""
    recipe: dict[str, Any]
    notices: list[str]
    excerpts: tuple[Excerpt, ...]
    moved: list[str] | None = None
    """The excerpts with a start of their own. Release 0.1 did not note them."""
    format: AudioFormat = STANDARD
    levelling: Levelling = "each"
    """By source, every version has the gain of the reference's."""

    @property
    def level(self) -> tuple[Loudness, float]:
        """The recipe's loudness and gain."""
        return self.recipe["loudness"], self.recipe["gain"]

    @property
    def quieter(self) -> list[str]:
        """The excerpts that lie below the set's level."""
        recipe = Recipe.from_json(self.recipe)
        return [
            each.item
            for each in self.excerpts
            if self.levelling == "each" and not each.low_pass
            if each.gain < recipe.gain_from(each.loudness - each.gain) - 0.05
        ]

    def describe(self) -> str:
        """Of systems' excerpts, for a methods paragraph."""
        (loudness, gain), form = self.level, self.format
        shortest, longest = (f"{pick(self.lengths.values()):.1f}" for pick in (min, max))
        lasted = shortest if shortest == longest else f"{shortest} to {longest}"
        if loudness == "keep":
            level = f"All were lowered by {-gain:g} dB." if gain else "They kept their original levels."
        elif self.levelling == "each":
            level = f"Each was levelled to {loudness:g} LUFS (ITU-R BS.1770)."
        else:
            level = (
                f"Each source's reference was levelled to {loudness:g} LUFS (ITU-R BS.1770), "
                "and its other versions got the same gain."
            )
        return (
            f"Excerpts lasted {lasted} s, and were delivered losslessly in "
            f"{'mono' if form.channels == 1 else 'stereo'} at {form.rate / 1000:g} kHz and {form.bits} bits. "
            + level
        )

    @cached_property
    def lengths(self) -> Lengths:
        return {excerpt.item: excerpt.seconds for excerpt in self.excerpts}


@dataclass(frozen=True, eq=False)
class Version:
    id: int
    study_id: int
    fingerprint: str
    design: Design
    cuts: dict[str, ExcerptSet]
    features_key: str | None
    source_hash: str
    condition: str = ""
    arm_of: "Version | None" = None
    """Both are set in one of the `arms`, whose design is that condition's."""

    @cached_property
    def arms(self) -> dict[str, "Version"]:
        """What participants meet, by their condition."""
        return {
            name: replace(self, design=own, condition=name, arm_of=self) if name else self
            for name, own in self.design.arms.items()
        }

    def arm(self, condition: str) -> "Version":
        """Someone who was imported may be in none."""
        return self.arms.get(condition, self)

    @property
    def whole(self) -> "Version":
        return self.arm_of or self

    def cut(self, length: Length | None = None) -> ExcerptSet:
        return self.cuts[cut_name(length or self.design.excerpt.seconds)]

    @cached_property
    def excerpts(self) -> tuple[Excerpt, ...]:
        return self.cut().excerpts

    @cached_property
    def items(self) -> tuple[str, ...]:
        return tuple(excerpt.item for excerpt in self.excerpts)

    @cached_property
    def index_of(self) -> dict[str, int]:
        return {item: index for index, item in enumerate(self.items)}

    @cached_property
    def cells(self) -> dict[str, Origin]:
        """Each excerpt's system and source. Empty unless this is a study of systems."""
        return {
            each.item: Origin(each.system, each.source)
            for each in self.excerpts
            if each.system and each.source
        }

    @cached_property
    def grid(self) -> Grid | None:
        return self.whole.design.grid_of(self.cells) if self.cells else None

    @cached_property
    def by_clip(self) -> dict[str, tuple[ExcerptSet, Excerpt]]:
        return {excerpt.clip: (cut, excerpt) for cut in self.cuts.values() for excerpt in cut.excerpts}

    @property
    def notices(self) -> list[str]:
        """What the experimenter should know of how the excerpts came out."""
        return [notice for cut in self.cuts.values() for notice in cut.notices]

    @cached_property
    def loudness(self) -> float:
        """In LUFS, what a test sound may reach without being louder than the music."""
        return sorted(excerpt.loudness for excerpt in self.excerpts)[(len(self.excerpts) - 1) // 2]

    @cached_property
    def words(self) -> dict[str, str]:
        return self.design.all_words()

    def progress(self, entry: int, fraction: float) -> float:
        """How much of the expected time lies behind someone part of the way through an entry."""
        begins, ends = self._timeline[entry : entry + 2]
        return round((begins + fraction * (ends - begins)) / (self._timeline[-1] or 1.0), 4)

    @property
    def seconds(self) -> float:
        """How long one participant is expected to take."""
        return self._timeline[-1]

    @cached_property
    def _timeline(self) -> list[float]:
        return [0.0, *accumulate(self.design.timeline(lambda length: self.cut(length).lengths, self.grid))]


def cut_name(length: Length) -> str:
    return length if length == "whole" else f"{length:g}"

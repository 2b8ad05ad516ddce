"""How an excerpt is made from a file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, get_args

from antiphon import limits
from antiphon.errors import InputError

SHORTEST_SECONDS = 0.01
LONGEST_FADE_SECONDS = 10

Loudness = float | Literal["keep"]
FadeAt = Literal["cuts", "ends"]


@dataclass(frozen=True)
class Recipe:
    """`seconds=None` takes the whole piece. `gain` (dB) applies only where loudness is kept.

    An end of the excerpt that is also its file's is faded only with `fade_at="ends"`.
    """

    seconds: float | None = 15.0
    start: float | Literal["middle"] = "middle"
    loudness: Loudness = -23.0
    fade: float = 0.1
    gain: float = 0.0
    fade_at: FadeAt = "cuts"

    def __post_init__(self) -> None:
        if self.seconds is not None:
            _require("seconds", self.seconds, SHORTEST_SECONDS, limits.EXCERPT_SECONDS)
        if self.start != "middle":
            _require("start", self.start, 0, limits.AUDIO_SECONDS, "'middle' or ")
        if self.loudness != "keep":
            _require("loudness", self.loudness, -70, 0, "'keep' or ")
        _require("fade", self.fade, 0, LONGEST_FADE_SECONDS)
        if self.fade_at not in get_args(FadeAt):
            raise InputError(f"fade_at must be 'cuts' or 'ends', not {self.fade_at!r}.")
        _require("gain", self.gain, -200, 0)

    def gain_from(self, loudness: float) -> float:
        """The gain in dB for a sound of this loudness."""
        return self.gain if self.loudness == "keep" else self.loudness - loudness

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Recipe":
        if "fade" in fields:
            # What release 0.1 stored does not say where it faded, which was at both ends.
            fields = {"fade_at": "ends", **fields}
        try:
            return cls(**fields)
        except TypeError:
            raise InputError(f"These are not the settings of an excerpt: {fields}") from None

    def describe(self) -> str:
        """One sentence for a methods paragraph."""
        if self.start == "middle":
            cut = "the whole" if self.seconds is None else f"the middle {self.seconds:g} s"
            cut += " of its file"
        else:
            cut = "the rest" if self.seconds is None else f"{self.seconds:g} s"
            cut += f" of its file from {self.start:g} s"
        if self.loudness != "keep":
            level = f"levelled to {self.loudness:g} LUFS (ITU-R BS.1770)"
        elif self.gain:
            level = f"lowered by {-self.gain:g} dB like all others, so that differences in loudness were kept"
        else:
            level = "at its original loudness"
        where = "where it was cut" if self.fade_at == "cuts" else "at both ends"
        fades = f"with {self.fade * 1000:g} ms fades {where}" if self.fade else "without fades"
        return f"Each excerpt was {cut}, {fades}, {level}."


def _require(name: str, value: object, low: float, high: float, otherwise: str = "") -> None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise InputError(f"{name} must be {otherwise}a number from {low:g} to {high:g}, not {value!r}.")

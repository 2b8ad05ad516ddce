"""Setting the volume on the loudest music, then a chime in each ear."""

from typing import Literal

from pydantic import Field

from antiphon.audio import checks
from antiphon.studies import Json
from antiphon.studies.design.entry import Lengths
from antiphon.studies.design.schema import Design
from antiphon.studies.step_kit.context import Content, Context, Reply, Step, StepEvidence
from antiphon.studies.step_kit.kind import Issued, Kind, Response
from antiphon.studies.step_kit.picking import require_known, shuffled

_SIDES = ("left", "right")
_ATTEMPTS = 2
_AS_LOUD_LU = 0.5


class Chimes(Content):
    attempt: int
    hint: str | None
    sides: list[str]
    seeds: list[int]


class SidesHeard(Reply):
    sides: list[Literal["left", "right", "both"]] | None = Field(
        None, min_length=2, max_length=2, description="Where each chime was heard. Left out: not checked."
    )


class VolumeStep(Kind[Chimes, SidesHeard]):
    """Plays an excerpt to set the volume by, and checks left and right. Shown again after a long gap."""

    sides: bool = Field(
        True, description="Check left and right. A wrong answer gets a hint and one more try."
    )
    excerpt: str | None = Field(None, description="The id of the excerpt to play. By default the loudest.")

    def issue(self, context: Context, previous: Step[Chimes, SidesHeard] | None) -> Issued | None:
        if previous is None:
            return self._attempt(context, 1, None)
        if _is_last(previous):
            return None
        swapped = previous.answer.sides == previous.content.sides[::-1]
        return self._attempt(context, previous.content.attempt + 1, "swapped" if swapped else "unclear")

    def show(self, context: Context, step: Step[Chimes]) -> Json:
        chimes = [context.sound_url(step, str(index)) for index in range(len(step.content.sides))]
        return self.remind(context) | {"chimes": chimes, "hint": step.content.hint}

    def remind(self, context: Context) -> Json:
        listening = 0 if context.design.listening == 0 else 1
        return {"clip": context.clip_url(self._index(context)), "chimes": [], "listening": listening}

    def check(self, context: Context, step: Step[Chimes, SidesHeard]) -> StepEvidence | None:
        heard = step.answer.sides
        return StepEvidence(passed=heard == step.content.sides) if self.sides and heard else None

    def sound(self, context: Context, step: Step[Chimes], name: str) -> bytes:
        return checks.side_check(step.content.seeds[int(name)], context.version.loudness).flac()

    def responses(self, step: Step[Chimes, SidesHeard]) -> list[Response]:
        if step.evidence is None or not _is_last(step):
            return []
        return [Response("sides_correct", step.evidence.passed, is_check=True)]

    def seconds(self, design: Design, lengths: Lengths) -> float:
        return 35.0 if self.sides else 20.0

    def check_excerpts(self, items: tuple[str, ...]) -> None:
        require_known("volume", [self.excerpt] if self.excerpt else None, items)

    def _index(self, context: Context) -> int:
        if self.excerpt:
            return context.version.index_of[self.excerpt]
        excerpts, traps = context.version.excerpts, context.design.trapping_clips
        order = [index for index in shuffled(context, None) if excerpts[index].item not in traps]
        loudest = max(excerpts[index].loudness for index in order)
        return next(index for index in order if excerpts[index].loudness >= loudest - _AS_LOUD_LU)

    def _attempt(self, context: Context, attempt: int, hint: str | None) -> Issued:
        rng, seeds = context.rng(attempt), dict[str, int]()
        while self.sides and len(seeds) < len(_SIDES):
            seed = int(rng.integers(2**31))
            seeds.setdefault(_SIDES[checks.side_check(seed, context.version.loudness).answer], seed)
        return Issued(Chimes(attempt=attempt, hint=hint, sides=list(seeds), seeds=list(seeds.values())))


def _is_last(step: Step[Chimes]) -> bool:
    return step.evidence is None or step.evidence.passed or step.content.attempt == _ATTEMPTS

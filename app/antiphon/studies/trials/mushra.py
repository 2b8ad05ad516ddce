"""MUSHRA (ITU-R BS.1534-3): every version of a source on one page, rated against the known reference."""

from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field, StrictInt

from antiphon.arrays import Integers
from antiphon.errors import InputError
from antiphon.limits import MUSHRA_SIGNALS
from antiphon.phrases import counted, joined
from antiphon.studies import Json
from antiphon.studies.design.entry import Lengths
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Version
from antiphon.studies.step_kit.context import Content, Context, Reply, Step
from antiphon.studies.step_kit.kind import Issued
from antiphon.studies.step_kit.listening import require_switched, switched_listening
from antiphon.studies.step_kit.picking import how_many
from antiphon.studies.trials.aids import Captioned, grid_of, require_reference, systems_named
from antiphon.studies.trials.dealing import Hand, topped_up
from antiphon.studies.trials.ear import Ear
from antiphon.studies.trials.pairs import Count, Milliseconds
from antiphon.studies.trials.rated_scales import Rater, Workload
from antiphon.studies.trials.task import OwnQuestion, Task, Verdict

_CUT_OFFS = {"both": (3500, 7000), "low": (3500,), "mid": (7000,), "none": ()}
_LISTENS, _SLIDING_SECONDS, _READING_SECONDS = 1.5, 3.0, 40.0


class Signals(Content):
    number: int
    signals: list[int]
    """The excerpts' indices, in the order shown."""
    upcoming: list[int]


class Sliders(Reply):
    scores: list[Annotated[StrictInt, Field(ge=0, le=100)]] = Field(
        max_length=MUSHRA_SIGNALS, description="One for each clip, in their order."
    )
    response_ms: Milliseconds | None = None
    interruptions: Count | None = None

    def gist(self) -> list[int]:
        return self.scores


class MushraStep(Rater, OwnQuestion, Captioned, Task[Signals, Sliders]):
    """Rates all systems of a source from 0 to 100 on one page, with a hidden reference and anchors."""

    count: Annotated[int, Field(ge=1, le=1000)] | Literal["all"] = Field(
        10, description="The most sources that one participant rates, or all."
    )
    training: int = Field(1, ge=0, le=20, description="Pages at the start that do not count.")
    add_anchors: Literal["both", "low", "mid", "none"] = Field(
        "both", description="The reference, low-passed at 3.5 kHz (low) and at 7 kHz (mid)."
    )
    systems: list[str] | None = Field(None, min_length=1, description="Only these, beside the reference.")
    dimension: str = Field(
        "mushra", min_length=1, max_length=100, description="Its name in results and exports."
    )

    def anchors(self) -> tuple[int, ...]:
        return _CUT_OFFS[self.add_anchors]

    def rated_on(self) -> dict[str, tuple[float, float]]:
        return {self.dimension: (0, 100)}

    def procedure(self, design: Design) -> dict[str, str]:
        cut_offs = [f"{hertz / 1000:g}" for hertz in self.anchors()]
        role = "anchors" if len(cut_offs) > 1 else "an anchor"
        anchors = f" and, as {role}, the reference low-passed at {joined(cut_offs)} kHz" if cut_offs else ""
        training = f" Ratings on {counted(self.training, 'training page')} did not count." * bool(
            self.training
        )
        asked = f"“{self.asked(design.all_words())}” on a scale from 0 to 100"
        return {
            self.dimension: f"In a MUSHRA test (ITU-R BS.1534-3), listeners were asked {asked}. "
            f"The systems included the hidden reference{anchors}.{training}"
        }

    def workload(self, version: Version) -> Workload:
        """Nobody doubts the anchors' place, nor the hidden reference's unless it meets a single system."""
        grid = version.grid
        assert grid and grid.reference is not None
        tested = self._tested(grid)
        cells = grid.under_test[tested if len(tested) > 1 else [*tested, grid.reference]]
        return Workload(set(cells[cells >= 0].tolist()), self._pages(grid) * len(self._systems(grid)))

    def issue(self, context: Context, previous: Step[Signals, Sliders] | None) -> Issued | None:
        grid, done = grid_of(context), previous.content.number if previous else 0
        pool = context.rng().permutation(self._references(grid)).tolist()
        total = self.training + self._pages(grid)
        if done == total:
            return None
        hand = context.participant.recall(Hand) or Hand()
        hand.done = max(0, done - self.training)
        hand = topped_up(context, hand, pool, total - self.training, self.dimension, self._systems(grid))
        # Training draws on the sources that this participant will meet last, or not at all.
        spare = [each for each in pool if each not in hand.dealt] + hand.dealt[::-1]
        references = [spare[number % len(spare)] for number in range(self.training)] + hand.dealt
        signals, *upcoming = (
            self._signals(context, references[number], number) for number in range(done, min(done + 2, total))
        )
        content = Signals(number=done + 1, signals=signals, upcoming=upcoming[0] if upcoming else [])
        return Issued(content, done / total, memory=hand)

    def show(self, context: Context, step: Step[Signals]) -> Json:
        content, first = step.content, step.content.signals[0]
        reference, *clips = _urls(context, content.signals, content.number)
        is_training = content.number <= self.training
        return {
            "question": self.asked(context.version.words),
            "reference": reference,
            "clips": clips,
            "text": self.text(context, first),
            "prefetch": _urls(context, content.upcoming, content.number + 1) if content.upcoming else [],
            "listening": switched_listening(context, first),
            "first": content.number == 1,
            "training": is_training,
            "after_training": self.training > 0 and content.number == self.training + 1,
            "number": content.number - (0 if is_training else self.training),
            "most": self.training if is_training else self._pages(grid_of(context)),
        }

    def check(self, context: Context, step: Step[Signals, Sliders]) -> None:
        signals = step.content.signals
        if len(step.answer.scores) != len(signals):
            raise InputError(f"Send {len(signals)} scores, one for each clip.")
        require_switched(context, step, signals[0], len(signals) + 1)

    def judge(self, context: Context, step: Step[Signals, Sliders]) -> list[Verdict]:
        reason = "training" if step.content.number <= self.training else self.name()
        return [
            Verdict.rating(self.dimension, context.version.items[index], score, reason)
            for index, score in zip(step.content.signals, step.answer.scores, strict=True)
        ]

    def simulate(self, context: Context, step: Step[Signals], ear: Ear) -> Json:
        reference = grid_of(context).reference_of(step.content.signals[0])
        return {
            "scores": [
                round(100 * ear.rate(self.dimension, each, reference)) for each in step.content.signals
            ]
        }

    def seconds_among(self, design: Design, lengths: Lengths, grid: Grid) -> float:
        own = len(self.systems) + 1 if self.systems else len(grid.tested)
        page = (own + len(self.anchors()) + 1) * (_LISTENS * fmean(lengths.values()) + _SLIDING_SECONDS)
        return (
            _READING_SECONDS + (self.training + how_many(self.count, None, len(grid.proper.sources))) * page
        )

    def check_design(self, design: Design) -> None:
        super().check_design(design)
        require_reference(design)

    def check_grid(self, grid: Grid) -> None:
        if (signals := len(self._systems(grid))) > MUSHRA_SIGNALS:
            raise InputError(
                f"steps: mushra: with the hidden reference and anchors there are {signals} signals, and "
                f"a page holds at most {MUSHRA_SIGNALS}. Name fewer under `systems`, and give the rest a "
                "step of their own."
            )
        if not self._tested(grid):
            raise InputError("steps: mushra: systems: name at least one beside the reference.")

    def _tested(self, grid: Grid) -> list[int]:
        return [each for each in systems_named(self.name(), self.systems, grid) if each != grid.reference]

    def _systems(self, grid: Grid) -> list[int]:
        assert grid.reference is not None
        anchors = (grid.anchors[hertz] for hertz in self.anchors())
        return sorted({*self._tested(grid), grid.reference, *anchors})

    def _references(self, grid: Grid) -> Integers:
        """Those of the sources that a system under test has."""
        own: Integers = grid.index[grid.reference, (grid.under_test[self._tested(grid)] >= 0).any(axis=0)]
        return own[own >= 0]

    def _pages(self, grid: Grid) -> int:
        """Those that count."""
        return how_many(self.count, None, len(self._references(grid)))

    def _signals(self, context: Context, reference: int, number: int) -> list[int]:
        grid = grid_of(context)
        versions = grid.under_test[self._systems(grid), grid.source_of[reference]]
        return list(context.rng(number).permutation(versions[versions >= 0]).tolist())


def _urls(context: Context, signals: list[int], number: int) -> list[str]:
    """The known reference's, then each signal's."""
    reference = grid_of(context).reference_of(signals[0])
    assert reference is not None
    return context.clip_urls([reference, *signals], str(number))

"""Comparisons: one block per dimension, in random order."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from antiphon.audio.checks import catch_pair
from antiphon.engine.observations import GRADES
from antiphon.engine.panel import Panel
from antiphon.judgements.tasks import CHOICES, choice_of
from antiphon.phrases import joined
from antiphon.studies import Json
from antiphon.studies.design.dimensions import Name
from antiphon.studies.design.entry import Lengths
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.schema import Design
from antiphon.studies.step_kit.context import Context, Step
from antiphon.studies.step_kit.kind import Issued
from antiphon.studies.step_kit.listening import listening_seconds
from antiphon.studies.trials.aids import require_pairs
from antiphon.studies.trials.among_systems import deal_trial
from antiphon.studies.trials.blocks import Block, BlockPlan, PairTrial, block_length, next_trial, successors
from antiphon.studies.trials.ear import Ear
from antiphon.studies.trials.ladders import dealing
from antiphon.studies.trials.pairs import Pair, PairAnswer, PairStep
from antiphon.studies.trials.panels import load_panel, newest_fit
from antiphon.studies.trials.task import Task, Verdict

_SIDES = ("a", "b")
_DECIDING_SECONDS = 3.0


class Comparison(Pair):
    block: int
    answered: int
    dimension: str
    fit: int | None = None
    melody: str | None = None
    """A catch trial's right side. Its sounds are made from `seed`."""
    seed: int = 0

    def trial(self, ahead: int) -> str:
        return f"{self.block} {self.answered + ahead}"


class RunState(BaseModel):
    """What a participant's run carries from step to step."""

    block: Block
    trial: PairTrial | None
    """In hand or, during a pause, still to be asked. None once the block is over."""
    following: dict[int, PairTrial | None] = {}


class CompareStep(PairStep[Comparison], Task[Comparison, PairAnswer]):
    """Plays pairs of excerpts and asks for a choice, in one block per dimension."""

    dimensions: list[Name] | None = Field(None, min_length=1, description="Only these dimensions, not all.")
    order: Literal["random", "listed"] = Field("random", description="The order of the blocks.")
    break_every: int | None = Field(None, ge=1, description="Offer a break after this many comparisons.")

    def issue(self, context: Context, previous: Step[Comparison, PairAnswer] | None) -> Issued | None:
        state = context.participant.recall(RunState)
        block, trial = (state.block, state.trial) if state else (None, None)
        if state and trial and previous:
            grade = previous.answer.graded
            block, trial = state.block.after(trial, grade), state.following[grade]
        is_over = trial is None
        if block is None or trial is None:
            opened = self._open_block(context, block.number + 1 if block else 0)
            if opened is None:
                return self._closing_sitting(context, block) if block and previous else None
            block, trial = opened, _first_trial(context, opened)
            assert trial is not None
        fraction = (block.number + block.answered / self._length(context)) / len(self.names(context.design))
        if previous and (pause := self._pause(context)):
            state = RunState(block=block, trial=trial)
            return Issued(fraction=fraction, kind=pause, memory=state, refit=is_over)
        content, state = _ask(context, block, trial)
        return Issued(content, fraction, memory=state, refit=is_over)

    def show(self, context: Context, step: Step[Comparison]) -> Json:
        content, design = step.content, context.design
        dimension, shown = design.dimension(content.dimension), super().show(context, step)
        if content.melody:
            shown["clips"] = [context.sound_url(step, side) for side in _SIDES]
        catch_question = context.version.words.get("compare.catch_question")
        return shown | {
            "dimension": dimension.name,
            "question": catch_question if content.melody else dimension.question,
            "catch": bool(content.melody),
            "explanation": dimension.explanation,
            "block": content.block + 1,
            "blocks": len(self.names(design)),
            "number": content.answered + 1,
            "most": self._length(context),
            "may_stop_early": design.stop is not None,
        }

    def judge(self, context: Context, step: Step[Comparison, PairAnswer]) -> list[Verdict]:
        content, grade, state = step.content, step.answer.graded, context.participant.recall(RunState)
        assert state and state.trial
        dimension, trial = content.dimension, state.trial
        if content.melody:
            correct = choice_of(grade) == content.melody
            return [Verdict(dimension, None, None, grade, trial.reason, correct=correct)]
        a, b = (context.version.items[index] for index in content.pair)
        return [Verdict(dimension, a, b, grade, trial.reason, trial.evoi, trial.probability, trial.fit)]

    def simulate(self, context: Context, step: Step[Comparison], ear: Ear) -> Json:
        content = step.content
        grade = CHOICES[content.melody] if content.melody else ear(content.dimension, *content.pair)
        return self.reply(context, grade)

    def sound(self, context: Context, step: Step[Comparison], name: str) -> bytes:
        melody, noise = catch_pair(step.content.seed, context.version.loudness)
        return (melody if name == step.content.melody else noise).flac()

    def seconds(self, design: Design, lengths: Lengths) -> float:
        return self.seconds_among(design, lengths, None)

    def check_grid(self, grid: Grid) -> None:
        require_pairs(self.name(), grid)

    def seconds_among(self, design: Design, lengths: Lengths, grid: Grid | None) -> float:
        each = (2 + self.plays_reference) * listening_seconds(design, lengths) + _DECIDING_SECONDS
        return len(self.names(design)) * block_length(design, len(lengths), grid) * each

    def check_design(self, design: Design) -> None:
        super().check_design(design)
        names = self.names(design)
        design.require_dimensions(names)
        everywhere = [
            name for step in design.steps if isinstance(step, CompareStep) for name in step.names(design)
        ]
        for name in names:
            if everywhere.count(name) > 1:
                raise ValueError(f"“{name}” is compared twice. Give each compare step its own dimensions.")

    def aids(self, design: Design) -> dict[str, str]:
        had = ["heard the reference first"] * self.plays_reference
        had += [f"saw each source's {(self.show_text or '').replace('_', ' ')}"] * bool(self.show_text)
        had += ["could switch between the clips in place"] * self.switching
        return dict.fromkeys(self.names(design), f"They {joined(had)}." if had else "")

    def names(self, design: Design) -> list[str]:
        return self.dimensions or design.dimension_names

    def _length(self, context: Context) -> int:
        return block_length(context.design, len(context.version.items), context.version.grid)

    def _open_block(self, context: Context, number: int) -> Block | None:
        names = self.names(context.design)
        if number >= len(names):
            return None
        name = names[context.rng().permutation(len(names))[number] if self.order == "random" else number]
        fit = None if context.version.grid else newest_fit(context.site, context.version, name)
        return Block(number, name, fit)

    def _closing_sitting(self, context: Context, last: Block) -> Issued | None:
        """The end of a sitting that falls between this step and a later one of its kind."""
        later = context.design.steps[context.entry + 1 :]
        following = next((step for step in later if step.ends_sitting or isinstance(step, CompareStep)), None)
        if isinstance(following, CompareStep) and self._pause(context) == "sitting":
            return Issued(fraction=1.0, kind="sitting", memory=RunState(block=last, trial=None), refit=True)
        return None

    def _pause(self, context: Context) -> str | None:
        done = context.participant.n_comparisons + 1
        for kind, every in (("sitting", context.design.sittings.comparisons), ("break", self.break_every)):
            if every and done % every == 0:
                return kind
        return None


def _plan(context: Context) -> BlockPlan:
    version, participant = context.version, context.participant
    study_seed = int(version.fingerprint[:8], 16)
    return BlockPlan(
        version.design,
        len(version.items),
        study_seed,
        participant.arrival,
        (participant.seed, context.entry),
        version.grid,
    )


def _with_panel(context: Context, block: Block) -> tuple[Block, Panel]:
    """A block keeps its panel fit, unless an erasure took that away."""
    site, version, erasures = context.site, context.version, context.participant.study_erasures
    while (panel := load_panel(site, version, block.dimension, block.fit, erasures)) is None:
        block = replace(block, fit=newest_fit(site, version, block.dimension))
    return block, panel


def _first_trial(context: Context, block: Block) -> PairTrial | None:
    if context.version.grid:
        return _among_systems(context, block)
    return next_trial(_plan(context), *_with_panel(context, block))


def _among_systems(context: Context, block: Block) -> PairTrial | None:
    with dealing(context, block.dimension) as (dealer, fit):
        return deal_trial(_plan(context), block, dealer, fit)


def _ask(context: Context, block: Block, trial: PairTrial) -> tuple[Comparison, RunState]:
    following: dict[int, PairTrial | None]
    if context.version.grid:
        dealt = _among_systems(context, block.after(trial, 0))
        following = dict.fromkeys(GRADES[context.design.answers], dealt)
        at_hand: tuple[int | None, ...] = ()
    else:
        block, panel = _with_panel(context, block)
        following, at_hand = successors(_plan(context), block, trial, panel), (trial.a, trial.b)
    possible = [each for each in following.values() if each]
    upcoming = dict.fromkeys([each.a for each in possible] + [each.b for each in possible])  # A plays first
    content = Comparison(block=block.number, answered=block.answered, dimension=block.dimension)
    content.fit = block.fit
    content.prefetch = [each for each in upcoming if each is not None and each not in at_hand]
    if trial.a is None or trial.b is None:
        rng = context.rng(block.number, block.answered)
        content.seed, content.melody = int(rng.integers(2**31)), _SIDES[rng.integers(2)]
        content.seconds = [sound.seconds for sound in catch_pair(content.seed, context.version.loudness)]
    else:
        content.pair = [trial.a, trial.b]
    return content, RunState(block=block, trial=trial, following=following)

"""Comparisons: one block per dimension, in random order."""

from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import Field, TypeAdapter

from antiphon.audio.checks import catch_pair
from antiphon.engine.panel import Panel
from antiphon.judgements.tasks import CHOICES, choice_of
from antiphon.studies import Json
from antiphon.studies.design.dimensions import Name
from antiphon.studies.design.schema import Design, Lengths
from antiphon.studies.step_kit.context import Context, Step
from antiphon.studies.step_kit.kind import Issued
from antiphon.studies.step_kit.listening import listening_seconds
from antiphon.studies.trials.blocks import Block, BlockPlan, PairTrial, block_length, next_trial, successors
from antiphon.studies.trials.pairs import PairAnswer, PairStep, grade_in
from antiphon.studies.trials.panels import load_panel, newest_fit
from antiphon.studies.trials.task import Ear, Task, Verdict

_SIDES = ("a", "b")
_DECIDING_SECONDS = 3.0


@dataclass(frozen=True, slots=True)
class RunState:
    """What a participant's run carries from step to step."""

    block: Block
    trial: PairTrial | None
    """In hand or, during a pause, still to be asked. None once the block is over."""
    following: dict[int, PairTrial | None] = field(default_factory=dict)

    @staticmethod
    def of(memory: Json) -> "RunState":
        return _STATE.validate_python(memory)

    def memory(self) -> Json:
        stored: Json = _STATE.dump_python(self, mode="json")
        return stored


_STATE = TypeAdapter(RunState)


class CompareStep(PairStep, Task):
    """Plays pairs of excerpts and asks for a choice, in one block per dimension."""

    dimensions: list[Name] | None = Field(None, min_length=1, description="Only these dimensions, not all.")
    order: Literal["random", "listed"] = Field("random", description="The order of the blocks.")
    break_every: int | None = Field(None, ge=1, description="Offer a break after this many comparisons.")

    def issue(self, context: Context, memory: Json, previous: Step | None) -> Issued | None:
        state = RunState.of(memory) if memory else None
        block, trial = (state.block, state.trial) if state else (None, None)
        answer = previous.answer if previous and previous.kind == self.name() else None
        if state and trial and answer:
            grade = grade_in(answer)
            block = state.block.after(trial, grade)
            trial = state.following[grade]
        if block is None or trial is None:
            opened = self._open_block(context, block.number + 1 if block else 0)
            if opened is None:
                return self._closing_sitting(context, block) if block and answer else None
            block, trial = opened, _next(context, opened)
            assert trial is not None
        fraction = (block.number + block.answered / self._length(context)) / len(self.names(context.design))
        if answer and (pause := self._pause(context)):
            return Issued({"block": block.number}, RunState(block, trial).memory(), fraction, kind=pause)
        return _ask(context, block, trial, fraction)

    def show(self, context: Context, step: Step) -> Json:
        content, design = step.content, context.design
        dimension = design.dimension(content["dimension"])
        is_catch = "melody" in content
        clips = [context.sound_url(step, side) for side in _SIDES] if is_catch else []
        return {
            "dimension": dimension.name,
            "question": context.version.words.get("compare.catch_question")
            if is_catch
            else dimension.question,
            "catch": is_catch,
            "answers": design.answers,
            "explanation": dimension.explanation,
            "clips": clips or [context.clip_url(index) for index in content["pair"]],
            "prefetch": [context.clip_url(index) for index in content["prefetch"]],
            "listening": design.listening,
            "block": content["block"] + 1,
            "blocks": len(self.names(design)),
            "number": content["answered"] + 1,
            "most": self._length(context),
            "may_stop_early": design.stop is not None,
        }

    def lengths(self, context: Context, step: Step) -> list[float]:
        return list(step.content["seconds"])

    def judge(self, context: Context, step: Step, answer: PairAnswer) -> list[Verdict]:
        dimension, trial = step.content["dimension"], RunState.of(context.participant.memory).trial
        assert trial is not None
        if trial.a is None or trial.b is None:
            correct = choice_of(answer.graded) == step.content["melody"]
            return [Verdict(dimension, None, None, answer.graded, trial.reason, correct=correct)]
        a, b = context.version.items[trial.a], context.version.items[trial.b]
        return [
            Verdict(dimension, a, b, answer.graded, trial.reason, trial.evoi, trial.probability, trial.fit)
        ]

    def simulate(self, context: Context, step: Step, ear: Ear) -> Json:
        content = step.content
        is_catch = "melody" in content
        return self.reply(
            context, CHOICES[content["melody"]] if is_catch else ear(content["dimension"], *content["pair"])
        )

    def sound(self, context: Context, step: Step, name: str) -> bytes:
        melody, noise = catch_pair(step.content["seed"], context.version.loudness)
        return (melody if name == step.content["melody"] else noise).flac()

    def seconds(self, design: Design, lengths: Lengths) -> float:
        clip = listening_seconds(design, lengths)
        return len(self.names(design)) * block_length(design, len(lengths)) * (2 * clip + _DECIDING_SECONDS)

    def check_design(self, design: Design) -> None:
        names = self.names(design)
        design.require_dimensions(names)
        everywhere = [
            name for step in design.steps if isinstance(step, CompareStep) for name in step.names(design)
        ]
        for name in names:
            if everywhere.count(name) > 1:
                raise ValueError(f"“{name}” is compared twice. Give each compare step its own dimensions.")

    def names(self, design: Design) -> list[str]:
        return self.dimensions or design.dimension_names

    def _length(self, context: Context) -> int:
        return block_length(context.design, len(context.version.items))

    def _open_block(self, context: Context, number: int) -> Block | None:
        names = self.names(context.design)
        if number >= len(names):
            return None
        name = names[context.rng().permutation(len(names))[number] if self.order == "random" else number]
        return Block(number, name, newest_fit(context.site, context.version, name))

    def _closing_sitting(self, context: Context, last: Block) -> Issued | None:
        """The end of a sitting that falls between this step and a later one of its kind."""
        later = context.design.steps[context.entry + 1 :]
        following = next((step for step in later if step.ends_sitting or isinstance(step, CompareStep)), None)
        if isinstance(following, CompareStep) and self._pause(context) == "sitting":
            return Issued(memory=RunState(last, None).memory(), fraction=1.0, kind="sitting")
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
        version.design, len(version.items), study_seed, participant.arrival, (participant.seed, context.entry)
    )


def _with_panel(context: Context, block: Block) -> tuple[Block, Panel]:
    """A block keeps its panel fit, unless an erasure took that away."""
    site, version, erasures = context.site, context.version, context.participant.study_erasures
    while (panel := load_panel(site, version, block.dimension, block.fit, erasures)) is None:
        block = replace(block, fit=newest_fit(site, version, block.dimension))
    return block, panel


def _next(context: Context, block: Block) -> PairTrial | None:
    return next_trial(_plan(context), *_with_panel(context, block))


def _ask(context: Context, block: Block, trial: PairTrial, fraction: float) -> Issued:
    block, panel = _with_panel(context, block)
    following = successors(_plan(context), block, trial, panel)
    possible = [each for each in following.values() if each]
    upcoming = [each.a for each in possible] + [each.b for each in possible]  # A plays first
    content: Json = {
        "block": block.number,
        "answered": block.answered,
        "dimension": block.dimension,
        "fit": block.fit,
        "prefetch": [index for index in dict.fromkeys(upcoming) if index not in (None, trial.a, trial.b)],
    }
    if trial.a is None or trial.b is None:
        rng = context.rng(block.number, block.answered)
        seed, side = int(rng.integers(2**31)), _SIDES[rng.integers(2)]
        seconds = [sound.seconds for sound in catch_pair(seed, context.version.loudness)]
        content |= {"seed": seed, "melody": side, "seconds": seconds}
    else:
        pair = [trial.a, trial.b]
        content |= {"pair": pair, "seconds": [context.version.excerpts[index].seconds for index in pair]}
    return Issued(content, RunState(block, trial, following).memory(), fraction)

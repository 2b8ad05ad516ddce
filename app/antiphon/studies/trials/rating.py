"""Rating single excerpts on scales: MOS and DMOS (ITU-T P.800 and P.808), or questions of one's own."""

from operator import not_
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from antiphon.errors import InputError
from antiphon.phrases import counted, joined
from antiphon.studies import Json
from antiphon.studies.design.entry import Lengths
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Version
from antiphon.studies.step_kit.context import Context, Step
from antiphon.studies.step_kit.kind import Issued, Response
from antiphon.studies.step_kit.listening import listening_seconds, require_heard
from antiphon.studies.step_kit.picking import OneExcerpt, how_many, require_known, shuffled
from antiphon.studies.step_kit.questions import Asking, FilledForm, Question, Value, check_names
from antiphon.studies.trials.aids import Aided, grid_of, systems_named
from antiphon.studies.trials.dealing import Hand, spanning, topped_up
from antiphon.studies.trials.ear import Ear
from antiphon.studies.trials.rated_scales import Rater, Workload
from antiphon.studies.trials.task import Task, Verdict

_USUAL = [Question.model_validate(name) for name in ("familiarity", "liking")]
_USUAL_TRAINING, _BLOCK = 5, 10
_GOLD_LEEWAY = 0.25
"""Of the scale's span: one point in five, as in P.808."""

Reason = Literal["rating", "training", "gold", "trap"]
_CALLED = {"gold": "gold", "trap": "trapping"}


class RatedClip(OneExcerpt):
    reason: Reason = "rating"
    expected: float | None = None


class RatingStep(Rater, Aided, Asking[RatedClip], Task[RatedClip, FilledForm]):
    """Plays single excerpts and asks about each: their quality (MOS, DMOS), or whatever you like."""

    compares: ClassVar[bool] = False

    questions: list[Question] = Field(
        _USUAL, min_length=1, max_length=20, description="Asked of each excerpt."
    )
    count: Annotated[int, Field(ge=1, le=10_000)] | Literal["all"] = Field(
        20, description="The most excerpts that one participant rates, or all."
    )
    excerpts: list[str] | None = Field(None, min_length=1, description="Draw only from these ids.")
    training: int | None = Field(
        None,
        ge=0,
        le=100,
        exclude_if=lambda number: number is None,
        description="Clips at the start that do not count. By default five among systems, or else none.",
    )
    training_excerpts: list[str] | None = Field(
        None,
        exclude_if=not_,
        min_length=1,
        max_length=100,
        description="Train on these ids instead. They should span the scale.",
    )
    gold: dict[str, float] = Field(
        {},
        exclude_if=not_,
        description="The ids of clips of known quality, each with the rating that it deserves.",
    )
    gold_systems: dict[str, float] = Field(
        {}, exclude_if=not_, description="Systems whose clips serve as gold, each with that rating."
    )
    traps: dict[str, float] = Field(
        {}, exclude_if=not_, description="The ids of clips that say what to answer, each with that answer."
    )
    check_every: int = Field(
        _BLOCK,
        ge=1,
        exclude_if=lambda number: number == _BLOCK,
        description="One gold and one trapping clip among this many ratings.",
    )

    def among_systems(self) -> Self:
        usual = {"questions": [Question.model_validate("mos")], "training": _USUAL_TRAINING}
        return self.model_copy(update={key: usual[key] for key in usual.keys() - self.model_fields_set})

    @property
    def plays_reference(self) -> bool:
        return self.offer_reference or any(question.name == "dmos" for question in self.questions)

    def workload(self, version: Version) -> Workload:
        excerpts = self._to_rate(version)
        return Workload(excerpts, how_many(self.count, None, len(excerpts)))

    def issue(self, context: Context, previous: Step[RatedClip, FilledForm] | None) -> Issued | None:
        pool, plan = self._pool(context), self._plan(context)
        done = previous.content.number if previous else 0
        if done == len(plan):
            return None
        # Someone who began under release 0.1 has no hand, and goes on in the order that they had.
        hand = context.participant.recall(Hand) or Hand(dealt=pool[: done and done + 1])
        hand.done = plan[:done].count("rating")
        scale = next((each for each in self.questions if each.ends), self.questions[0])
        hand = topped_up(context, hand, pool, plan.count("rating"), scale.name)
        if done < self._n_training and not hand.training:
            hand.training = self._training_clips(context, pool, scale.name)
        (index, expected), *upcoming = (
            self._clip(context, hand, plan[place], plan[:place].count(plan[place]))
            for place in range(done, min(done + 2, len(plan)))
        )
        content = RatedClip(
            number=done + 1,
            index=index,
            item=context.version.items[index],
            prefetch=[each for each, _ in upcoming],
            reason=plan[done],
            expected=expected,
        )
        return Issued(content, done / len(plan), memory=hand)

    def show(self, context: Context, step: Step[RatedClip]) -> Json:
        content, training = step.content, self._n_training
        is_training = content.reason == "training"
        ahead = [_url(context, index, content.number + 1) for index in content.prefetch]
        return super().show(context, step) | {
            "clip": _url(context, content.index, content.number),
            "reference": next(iter(self.reference_urls(context, [content.index])), None),
            "text": self.text(context, content.index),
            "prefetch": self.reference_urls(context, content.prefetch) + ahead,
            "listening": context.design.listening,
            "training": is_training,
            "after_training": training > 0 and content.number == training + 1,
            "number": content.number - (0 if is_training else training),
            "most": training if is_training else len(self._plan(context)) - training,
        }

    def check(self, context: Context, step: Step[RatedClip, FilledForm]) -> None:
        super().check(context, step)
        seconds = context.version.excerpts[step.content.index].seconds
        require_heard(context, step, [seconds] * (1 + self.plays_reference))

    def judge(self, context: Context, step: Step[RatedClip, FilledForm]) -> list[Verdict]:
        content, first = step.content, self.questions[0]
        scores = {each.name: step.answer.answers.get(each.name) for each in self.questions}
        return [
            Verdict.rating(
                name,
                content.item,
                score,
                content.reason,
                self._is_right(content, score) if name == first.name else None,
            )
            for name, score in scores.items()
            if isinstance(score, int | float)
        ]

    def simulate(self, context: Context, step: Step[RatedClip], ear: Ear) -> Json:
        index, words = step.content.index, context.version.words
        reference = self.reference_for(context, index)
        answers = {
            each.name: _answer_at(each.worded(words), ear.rate(each.name, index, reference))
            for each in self.questions
        }
        if step.content.reason == "trap":
            answers[self.questions[0].name] = step.content.expected
        return {"answers": answers}

    def responses(self, step: Step[RatedClip, FilledForm]) -> list[Response]:
        counted = self.questions if step.content.reason == "rating" else []
        return [question.response(step.answer, step.content.item) for question in counted]

    def seconds(self, design: Design, lengths: Lengths) -> float:
        each = (1 + self.plays_reference) * listening_seconds(design, lengths, self.excerpts)
        count = how_many(self.count, self.excerpts, len(lengths))
        checks = len(self._checks) * len(range(0, count, self.check_every))
        return (self._n_training + count + checks) * (each + 3 * len(self.questions))

    def rated_on(self) -> dict[str, tuple[float, float]]:
        numeric = (each for each in self.questions if each.type in ("likert", "slider", "number"))
        return {each.name: each.ends or (-np.inf, np.inf) for each in numeric}

    def procedure(self, design: Design) -> dict[str, str]:
        aside = [counted(self._n_training, "training clip")] * bool(self._n_training)
        aside += [f"a {_CALLED[reason]} clip for every {self.check_every} others" for reason in self._checks]
        uncounted = f" Ratings of {joined(aside)} did not count." if aside else ""
        heard = "each clip after its reference" if self.plays_reference else "one clip at a time"
        return {
            each.name: f"Listeners heard {heard}, and were asked “{each.text}”{_span(each)}.{uncounted}"
            for each in (question.worded(design.all_words()) for question in self.questions)
        }

    def check_design(self, design: Design) -> None:
        super().check_design(design)
        check_names(self.questions)
        first = self.questions[0]
        if self._checks and not (first.required and first.ends):
            raise ValueError("gold and traps go by the first question, which must be a scale and required.")
        if self.gold_systems and not design.systems:
            raise ValueError("gold_systems needs a study of systems.")
        for name, expected in (each for clips in self._checks.values() for each in clips.items()):
            if problem := first.problem(expected):
                raise ValueError(f"the rating of “{name}” {problem}.")

    def check_excerpts(self, items: tuple[str, ...]) -> None:
        require_known("rating", [*(self.excerpts or ()), *sorted(self.set_apart())], items)
        if not set(self.excerpts or items) - self.set_apart():
            raise InputError(
                "steps: rating: every excerpt is for training or a check, so none is left to rate."
            )

    def check_grid(self, grid: Grid) -> None:
        systems_named(self.name(), list(self.gold_systems), grid)
        for trap in grid.traps:
            source = grid.source_of[trap]
            if grid.system_of[trap] == grid.reference and grid.under_test[:, source].max() >= 0:
                raise InputError(
                    f"steps: rating: traps: the reference of “{grid.sources[source]}” cannot be a trapping "
                    "clip, since its other versions are judged by it. Give the clip a name of its own."
                )

    @property
    def _n_training(self) -> int:
        return len(self.training_excerpts) if self.training_excerpts else self.training or 0

    @property
    def _checks(self) -> dict[Reason, dict[str, float]]:
        given: dict[Reason, dict[str, float]] = {"gold": self.gold | self.gold_systems, "trap": self.traps}
        return {reason: clips for reason, clips in given.items() if clips}

    def set_apart(self) -> set[str]:
        return {*(self.training_excerpts or ()), *self.gold, *self.traps}

    def trapping_clips(self) -> set[str]:
        return set(self.traps)

    def _to_rate(self, version: Version) -> set[int]:
        items = self.excerpts or (each.item for each in version.excerpts if not each.low_pass)
        left = set(items) - self.set_apart() - version.design.trapping_clips
        return {version.index_of[item] for item in left}

    def _pool(self, context: Context) -> list[int]:
        """What may be dealt, in this participant's order."""
        to_rate = self._to_rate(context.version)
        return [index for index in shuffled(context, self.excerpts) if index in to_rate]

    def _plan(self, context: Context) -> list[Reason]:
        """Why each of this participant's clips is played."""
        rng, count = context.rng(0), self.workload(context.version).each
        plan: list[Reason] = ["training"] * self._n_training
        for first in range(0, count, self.check_every):
            block: list[Reason] = ["rating"] * min(self.check_every, count - first)
            for reason in self._checks:
                block.insert(rng.integers(len(block) + 1), reason)
            plan += block
        return plan

    def _clip(self, context: Context, hand: Hand, reason: Reason, turn: int) -> tuple[int, float | None]:
        """The excerpt for this turn of a reason, and the rating that it should get."""
        version = context.version
        if reason == "rating":
            return hand.dealt[turn], None
        if reason == "training":
            return hand.training[turn % len(hand.training)], None
        expected = self._checks[reason]
        name = list(expected)[context.rng(1).permutation(len(expected))[turn % len(expected)]]
        if name in self.set_apart():
            return version.index_of[name], expected[name]
        grid = grid_of(context)
        cells = grid.under_test[grid.systems.index(name)]
        own = context.rng(2).permutation(np.sort(cells[cells >= 0]))
        return int(own[turn // len(expected) % len(own)]), expected[name]

    def _training_clips(self, context: Context, pool: list[int], name: str) -> list[int]:
        """Unless they are named: the reference, and then systems that span the ratings so far."""
        if self.training_excerpts:
            return [context.version.index_of[item] for item in self.training_excerpts]
        grid, clips = context.version.grid, []
        if grid:
            one_each = {grid.system_of[index]: index for index in pool}
            clips = [one_each.pop(grid.reference)] if grid.reference in one_each else []
            clips += spanning(context, list(one_each.values()), self._n_training - len(clips), name)
        return list(dict.fromkeys([*clips, *pool[::-1]]))[: self._n_training]

    def _is_right(self, content: RatedClip, score: float) -> bool | None:
        if content.expected is None:
            return None
        least, most = self.questions[0].ends or (0, 0)
        exact = content.reason == "trap" and self.questions[0].type != "slider"
        return abs(score - content.expected) <= (0 if exact else _GOLD_LEEWAY * (most - least))


def _url(context: Context, index: int, number: int) -> str:
    """Among systems, the address does not show that a clip was heard before."""
    return context.clip_url(index, slot=str(number) if context.version.grid else "")


def _span(question: Question) -> str:
    """A worded question's scale, to end a sentence."""
    if not question.ends:
        return ""
    labels = (
        (question.options[0], question.options[-1]) if question.options else (question.low, question.high)
    )
    least, most = (
        f"{end:g}" + f" ({label})" * bool(label) for end, label in zip(question.ends, labels, strict=True)
    )
    return f" on a scale from {least} to {most}"


def _answer_at(question: Question, share: float) -> Value:
    """The answer that lies this far along a worded question's scale or options."""
    if question.type == "text":
        return "Simulated"
    if question.type != "likert" and question.options:
        option = question.options[round(share * (len(question.options) - 1))]
        return option if question.type == "choice" else [option]
    if not (ends := question.ends):
        return next((end for end in (question.min, question.max) if end is not None), 0)
    least, most = ends
    step = question.step or 1
    return least + step * round(share * ((most - least) // step))

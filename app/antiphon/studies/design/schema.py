"""A study's design: everything that its study file says."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, ValidationError, model_validator

from antiphon import limits
from antiphon.engine.observations import AnswerScale
from antiphon.judgements.facets import CONDITION
from antiphon.judgements.origins import Origin
from antiphon.judgements.patterns import tidy_pattern
from antiphon.studies import Json
from antiphon.studies.design.conditions import Condition, by_name
from antiphon.studies.design.dimensions import QUALITY, Dimension
from antiphon.studies.design.entry import Entry, Length, Lengths
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.hypotheses import NamedTest
from antiphon.studies.design.options import Options, plain_name, problem_at, suggest
from antiphon.studies.design.recruiters import Recruiter
from antiphon.studies.design.sections import Checks, Excerpts, Sittings, Stop, Target, is_off
from antiphon.studies.design.wording import DIMENSION, Asked, Wording, wording
from antiphon.studies.design.words import Language, page_words, words_in

FORMAT = 1
SLUG = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"
_LATER_KEYS = (
    "answers",
    "systems",
    "reference",
    "conditions",
    "levelling",
    "features_model",
    "excerpt.fade",
    "excerpt.fade_at",
    "recruiter.exits.turned_away",
    "recruiter.exits.sittings",
    "recruiter.exits.screened_out",
    "recruiter.exits.quota_full",
    "target",
    "tests",
)
BUILT_IN_FEATURES = ("audio", "none")
WHOLE_UP_TO_SECONDS = 30.0
"""By default a study of systems plays a source whole if it is no longer than this."""


class Design(Options):
    format: int = Field(FORMAT, ge=1, description="Version of the study file's format.")
    slug: str = Field(pattern=SLUG, description="The study's name in links: letters, digits, - and _.")
    title: str = Field("", max_length=200, description="Shown to participants.")
    contact: str = Field("", max_length=500, description="Whom participants can ask, shown to them.")
    audio: str | None = Field(None, description="A folder or zip, relative to the study file.")
    details: str | None = Field(None, description="A table of excerpts' details, relative to the study file.")
    systems: Annotated[str, Field(max_length=200), AfterValidator(tidy_pattern)] | None = Field(
        None,
        description="How a file's path names its system and source, as in {system}/{source}; or details.",
    )
    reference: str | None = Field(None, min_length=1, description="The system that holds the originals.")
    excerpt: Excerpts = Field(Excerpts(), description="What is cut from each file.")
    loudness: Annotated[float, Field(ge=-60, le=-5)] | Literal["keep"] = Field(
        -23.0, description="Loudness of every excerpt in LUFS, or keep."
    )
    levelling: Literal["auto", "each", "source"] = Field(
        "auto", description="Among systems: level each version, or give all of a source the reference's gain."
    )
    delivery: Literal["lossless", "compressed"] = Field(
        "lossless", description="Compressed sends MP3, for slow lines."
    )
    features: str = Field(
        "audio", description="What the model knows of excerpts: audio, none, or a table of your own."
    )
    features_model: str | None = Field(
        None,
        min_length=1,
        max_length=1000,
        description="A pretrained model that embeds the audio too. A file says features: {model: NAME}.",
    )
    dimensions: list[Dimension] = Field(
        min_length=1, max_length=limits.DIMENSIONS, description="What is compared."
    )
    comparisons: Annotated[int, Field(ge=1, le=limits.COMPARISONS)] | Literal["all"] = Field(
        30, description="Per participant and dimension, checks included; or all pairs, in random order."
    )
    answers: AnswerScale = Field(
        "binary", description="A choice of A or B; a choice that may be a tie; or a grade on seven points."
    )
    selection: Literal["evoi", "voi", "random"] = Field("evoi", description="How the next pair is picked.")
    method: Literal["panel", "individual", "paper"] = Field("panel", description="The model behind it.")
    random_share: float = Field(0.15, ge=0, le=1, description="Share of pairs picked at random, as a check.")
    aim: Literal["auto", "participant", "consensus"] = Field(
        "auto", description="Whose scale the pairs should reveal. Auto takes consensus for large catalogues."
    )
    least_exposure: int = Field(
        2, ge=0, le=1000, description="Comparisons that every excerpt of a large catalogue should get."
    )
    stop: Stop | None = Field(None, description="End a block early when the model is sure enough.")
    checks: Checks = Field(Checks(), description="Evidence of attention. By default they suit the study.")
    listening: Annotated[float, Field(ge=0, le=limits.EXCERPT_SECONDS)] | Literal["full"] = Field(
        "full", description="Before an answer counts: full, or seconds of each clip."
    )
    sittings: Sittings = Field(Sittings(), description="Splitting the study over several visits.")
    access: Literal["link", "invitation", "booth"] = Field(
        "link", description="Anyone with the link; invited people only; or a lab booth, by a typed code."
    )
    places: int | None = Field(None, ge=1, le=10**7, description="The most participants to admit.")
    target: Target | None = Field(None, description="Pause the study when its results are sure enough.")
    recruiter: Recruiter | None = Field(None, description="Where participants come from and return to.")
    language: Language = Field("en", description="Language of the participant's page.")
    words: dict[str, str] = Field({}, description="Replacements for the page's words, by key.")
    tests: list[NamedTest] = Field(
        [], max_length=limits.PLANNED_TESTS, description="The tests that you plan, before anybody answers."
    )
    steps: Sequence[Entry]
    conditions: Mapping[str, Condition] = {}

    @classmethod
    def complete(cls, given: Json) -> Json:
        if given.get("systems") and not is_off(given["systems"]):
            given = _with_defaults_for_systems(given)
        given = {"dimensions": ["arousal", "valence"]} | given
        for key in ("dimensions", "steps"):
            if isinstance(given[key], str):
                given[key] = [name.strip() for name in given[key].split(",")]
        for key in ("systems", "stop", "places", "target", "recruiter"):
            if is_off(given.get(key)):
                del given[key]
        if "conditions" in given:
            given["conditions"] = {} if is_off(given["conditions"]) else by_name(given["conditions"])
        if isinstance(given.get("tests"), dict | str):
            given["tests"] = [] if is_off(given["tests"]) else [given["tests"]]
        if isinstance(given["dimensions"], dict):
            given["dimensions"] = [given["dimensions"]]
        if isinstance(features := given.get("features"), dict):
            if [plain_name(str(key)) for key in features] != ["model"] or not all(features.values()):
                raise problem_at(("features",), "name a model as in {model: openai/whisper-base}.")
            given |= {"features": "audio", "features_model": next(iter(features.values()))}
        if plain_name(str(given.get("features", ""))) in BUILT_IN_FEATURES:
            given["features"] = plain_name(given["features"])
        return given

    @model_validator(mode="after")
    def _fits_together(self) -> "Design":
        if self.format > FORMAT:
            raise problem_at(("format",), f"{self.format} needs a newer Antiphon; this one reads {FORMAT}.")
        names = self.dimension_names
        for index, name in enumerate(names):
            if name in names[:index]:
                raise problem_at(("dimensions", index, "name"), f"“{name}” is given twice.")
        if self.reference and not self.systems:
            raise problem_at(("reference",), "names a system, so the study needs `systems` too.")
        if self.levelling == "source" and not self.reference:
            raise problem_at(("levelling",), "by source needs a `reference`, whose gain the versions share.")
        if self.systems and self.delivery == "compressed":
            raise problem_at(
                ("delivery",), "must be lossless in a study of systems: MP3 would be judged too."
            )
        if self.comparisons == "all" and self.stop:
            raise problem_at(("stop",), "cannot be used when all pairs are compared.")
        if self.comparisons != "all":
            if self.stop and self.stop.least > self.comparisons:
                raise problem_at(("stop", "least"), f"is more than the {self.comparisons} comparisons.")
            least = self.stop.least if self.stop else self.comparisons
            if sum(count or 0 for _, count in self.checks) * 2 > least:
                sure = " that stop.least guarantees" if self.stop else ""
                raise problem_at(("checks",), f"may be at most half of the {least} comparisons{sure}.")
        self._check_words_and_steps()
        tested = names * self.plays_pairs + [name for step in self.every_step for name in step.rated_on()]
        if self.tests and (self.systems or not tested):
            raise problem_at(
                ("tests",), "need comparisons or ratings of excerpts. Systems are ranked instead."
            )
        for index, test in enumerate(self.tests):
            if test.by and plain_name(test.by) == CONDITION and len(self.conditions) < 2:
                raise problem_at(("tests", index, "by"), "needs a study with at least two conditions.")
            for each in set(test.dimensions).difference(tested):
                at_test = ("tests", index, "dimensions")
                raise problem_at(
                    at_test, f"nothing is compared or rated on “{each}”. {suggest(each, tested)}"
                )
        for name, condition in self.conditions.items():
            worded = [each.name for each in condition.dimensions]
            for index, each in enumerate(worded):
                at = ("conditions", name, "dimensions", index, "name")
                if each not in names:
                    raise problem_at(at, f"the study has no dimension “{each}”. {suggest(each, names)}")
                if each in worded[:index]:
                    raise problem_at(at, f"“{each}” is given twice.")
            self.under(name)._check_words_and_steps("conditions", name)
        return self

    def _check_words_and_steps(self, *within: str) -> None:
        known = words_in("en")
        for key in self.words.keys() - known.keys():
            raise problem_at((*within, "words", key), f"unknown key. {suggest(key, known)}")
        for index, step in enumerate(self.steps):
            try:
                step.check_design(self)
            except ValidationError as error:
                first = error.errors()[0]
                raise problem_at((*within, "steps", index, *first["loc"]), first["msg"]) from None
            except ValueError as error:
                raise problem_at((*within, "steps", index), str(error)) from None

    def under(self, name: str) -> "Design":
        """The design as those in this condition meet it, which knows nothing of the others."""
        own = self.conditions[name]
        changes = {"words": self.words | own.words, "steps": own.steps or self.steps, "conditions": {}}
        return self.model_copy(update=changes | {"dimensions": list(map(own.worded, self.dimensions))})

    @property
    def arms(self) -> dict[str, "Design"]:
        """What participants meet, by condition. A study without conditions has one, with an empty name."""
        return {name: self.under(name) for name in self.conditions} or {"": self}

    @property
    def every_step(self) -> Sequence[Entry]:
        """Of any condition."""
        lists = [each.steps or self.steps for each in self.conditions.values()] or [self.steps]
        return [step for steps in lists for step in steps]

    @property
    def dimension_names(self) -> list[str]:
        return [dimension.name for dimension in self.dimensions]

    @property
    def hashed(self) -> Json:
        """What hashes take: a key newer than the first release changes none while it has its default."""
        settings = self.model_dump(mode="json")
        for *parents, key in (path.split(".") for path in _LATER_KEYS):
            section: Options | None = self
            dumped = settings
            for parent in parents:
                section, dumped = getattr(section, parent, None), dumped and dumped[parent]
            if section and getattr(section, key) == type(section).model_fields[key].default:
                del dumped[key]
        return settings

    @property
    def has_own_features(self) -> bool:
        return self.features not in BUILT_IN_FEATURES

    @property
    def pretrained(self) -> str | None:
        """The name of the model that embeds the audio, if one does."""
        return self.features_model if self.features == "audio" else None

    def keeping_features_of(self, opened: "Design") -> "Design":
        earlier = {each.name: each for each in opened.dimensions if opened.method != "paper"}
        kept = [
            each.keeping(earlier[each.name]) if each.name in earlier else each for each in self.dimensions
        ]
        return self.model_copy(update={"dimensions": kept})

    @property
    def in_sittings(self) -> bool:
        return bool(self.sittings.comparisons) or any(step.ends_sitting for step in self.every_step)

    @property
    def plays_pairs(self) -> bool:
        return any(step.plays_pairs for step in self.every_step)

    @property
    def set_apart(self) -> set[str]:
        return {item for step in self.every_step for item in step.set_apart()}

    @property
    def trapping_clips(self) -> set[str]:
        return {item for step in self.every_step for item in step.trapping_clips()}

    @property
    def anchors(self) -> list[int]:
        return sorted({hertz for step in self.every_step for hertz in step.anchors()})

    @property
    def cut_lengths(self) -> list[Length]:
        """The lengths that excerpts are cut to, the study's own first."""
        others = filter(None, (step.cut() for step in self.every_step))
        return list(dict.fromkeys([self.excerpt.seconds, *others]))

    def grid_of(self, cells: Mapping[str, Origin]) -> Grid:
        apart, traps = (
            tuple(number for number, item in enumerate(cells) if item in named)
            for named in (self.set_apart, self.trapping_clips)
        )
        return replace(Grid.of(cells.values(), self.reference, self.anchors), apart=apart, traps=traps)

    def wordings(self) -> dict[Asked, Wording]:
        """Everything that a resolved design asks."""
        found = {}
        for condition, arm in self.arms.items():
            for each in arm.dimensions:
                found[Asked(DIMENSION, each.name, condition)] = wording(each.question, each.explanation)
            for step in arm.steps:
                asked = step.wordings(arm).items()
                found |= {Asked(step.name(), name, condition): words for name, words in asked}
        return found

    def dimension(self, name: str) -> Dimension:
        return next(each for each in self.dimensions if each.name == name)

    def has_step(self, kind: type[Entry]) -> bool:
        return any(isinstance(step, kind) for step in self.every_step)

    def require_dimensions(self, names: Iterable[str]) -> None:
        """For a step's `check_design`."""
        for name in set(names).difference(self.dimension_names):
            raise ValueError(f"“{name}” is not one of the study's dimensions.")

    def resolved(self) -> "Design":
        """This design with every default written out, so that a later release runs it the same way."""
        words = words_in(self.language) | self.words
        return self.model_copy(
            update={
                "title": self.title or words["study.title"],
                "dimensions": [dimension.resolved(words, self.method) for dimension in self.dimensions],
                "checks": self._resolved_checks(),
            }
        )

    def usual_words(self) -> dict[str, str]:
        """The built-in words. KEY.systems, .ties, .graded, .without_pairs or .cmos stands in where apt."""
        words = page_words(self.language)
        words["instructions.text.without_pairs"] = words["instructions.without_pairs"]  # as studies name it
        variants: list[str] = [self.answers if self.plays_pairs else "without_pairs"]
        if self.systems:
            variants = ["systems", *variants, *(["cmos"] if "graded" in variants else [])]
        for variant in variants:
            words |= {key: words[own] for key in words if (own := f"{key}.{variant}") in words}
        return words

    def all_words(self) -> dict[str, str]:
        return self.usual_words() | self.words

    def timeline(self, lengths_at: Callable[[Length], Lengths], grid: Grid | None = None) -> list[float]:
        """Estimate the seconds of each step, given how long the excerpts come out when cut to a length.

        Of several conditions, this is the longest.
        """

        def seconds(step: Entry, arm: Design) -> float:
            lengths = lengths_at(step.cut() or self.excerpt.seconds)
            return step.seconds_among(arm, lengths, grid) if grid else step.seconds(arm, lengths)

        timelines = ([seconds(step, arm) for step in arm.steps] for arm in self.resolved().arms.values())
        return max(timelines, key=sum)

    def _resolved_checks(self) -> Checks:
        counts = self.checks.model_dump(exclude_none=True)
        few = room = 0
        if self.comparisons != "all" and self.selection != "random":
            least = self.stop.least if self.stop else self.comparisons
            few, room = min(5, least // 10), least // 2
        defaults = {"catch": int(few > 0 and self.recruiter is not None), "repeats": few, "easy": few}
        if self.systems:  # An easy pair tells a ranking nothing, and a repeat brings a source back.
            defaults |= {"repeats": 0, "easy": few if self.recruiter else few // 3}
        for name, count in defaults.items():
            counts.setdefault(name, max(0, min(count, room - sum(counts.values()))))
        return Checks(**counts)


def _with_defaults_for_systems(given: Json) -> Json:
    excerpt: Any = Excerpts.expand(given.get("excerpt", {}))
    if isinstance(excerpt, dict) and "seconds" not in (plain_name(str(key)) for key in excerpt):
        excerpt = {"seconds": WHOLE_UP_TO_SECONDS} | excerpt
    return {"dimensions": [QUALITY], "features": "none", "random_share": 0.0} | given | {"excerpt": excerpt}

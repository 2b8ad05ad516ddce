"""Kinds of step. Those whose answers feed a model are in `trials`."""

from antiphon.studies.step_kit.kind import Kind
from antiphon.studies.steps.break_ import BreakStep
from antiphon.studies.steps.consent import ConsentStep
from antiphon.studies.steps.debrief import DebriefStep
from antiphon.studies.steps.finish import FinishStep
from antiphon.studies.steps.headphones import HeadphonesStep
from antiphon.studies.steps.instructions import InstructionsStep
from antiphon.studies.steps.practice import PracticeStep
from antiphon.studies.steps.questionnaire import QuestionnaireStep
from antiphon.studies.steps.sitting import SittingStep
from antiphon.studies.steps.text import TextStep
from antiphon.studies.steps.track import TrackStep
from antiphon.studies.steps.volume import VolumeStep
from antiphon.studies.trials.abx import AbxStep
from antiphon.studies.trials.compare import CompareStep
from antiphon.studies.trials.mushra import MushraStep
from antiphon.studies.trials.rating import RatingStep

_KINDS: tuple[type[Kind], ...] = (
    AbxStep,
    BreakStep,
    CompareStep,
    ConsentStep,
    DebriefStep,
    FinishStep,
    HeadphonesStep,
    InstructionsStep,
    MushraStep,
    PracticeStep,
    QuestionnaireStep,
    RatingStep,
    SittingStep,
    TextStep,
    TrackStep,
    VolumeStep,
)
KINDS = {kind.name(): kind for kind in _KINDS}


def step_title(kind: str) -> str:
    return kind.upper() if kind in (AbxStep.name(), MushraStep.name()) else kind.capitalize()

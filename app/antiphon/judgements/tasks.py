"""What a participant can be asked. A task says what its answer looks like, and how to simulate one."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from antiphon.arrays import Floats, Integers
from antiphon.engine.observations import GRADES, AnswerScale

CHOICES = {"a": -1, "tie": 0, "b": 1}
"""The grade of each choice."""


def choice_of(grade: int) -> str:
    return "a" if grade < 0 else "b" if grade else "tie"


@dataclass(frozen=True)
class PairTask:
    """Two excerpts, and an answer that bounds B's score less A's."""

    scale: AnswerScale
    description: str
    cuts: tuple[float, ...]
    """The differences at which a simulated listener passes from one grade to the next."""

    @property
    def grades(self) -> tuple[int, ...]:
        return GRADES[self.scale]

    def answer(self, grade: int) -> Mapping[str, str | int]:
        """As a participant's page sends it."""
        return {"grade": grade} if self.scale == "graded" else {"choice": choice_of(grade)}

    def simulate(self, difference: Floats, rng: np.random.Generator, noise: float = 1.0) -> Integers:
        """The grades for B's scores less A's, from a listener with this sd of noise on each excerpt."""
        heard = difference + np.sqrt(2) * noise * rng.normal(size=np.shape(difference))
        return np.asarray(np.take(self.grades, np.searchsorted(self.cuts, heard)))


TASKS: Mapping[AnswerScale, PairTask] = {
    "binary": PairTask("binary", "a forced choice between two", (0.0,)),
    "ties": PairTask("ties", "a choice between two or a tie", (-0.6, 0.6)),
    "graded": PairTask("graded", "a grade on a seven-point scale", (-3.5, -2.0, -0.6, 0.6, 2.0, 3.5)),
}


def scale_of(grades: Integers) -> AnswerScale:
    """The plainest scale that has all these grades."""
    return "graded" if (np.abs(grades) > 1).any() else "binary" if grades.all() else "ties"

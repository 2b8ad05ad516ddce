"""Which excerpts may meet in a study of systems."""

import numpy as np

from antiphon.arrays import Integers
from antiphon.engine.observations import Observations


class Cells:
    """`index` has the excerpt at [system, source], or -1 for a gap. Other excerpts are never compared."""

    def __init__(self, index: Integers, n_excerpts: int | None = None) -> None:
        self.index, self.present = index, index >= 0
        self.system_of, self.source_of = np.full((2, n_excerpts or index.max() + 1), -1)
        self.system_of[index[self.present]], self.source_of[index[self.present]] = np.nonzero(self.present)
        versions = self.present.sum(0)
        self.pairs = versions * (versions - 1) // 2
        """How many each source offers."""

    @classmethod
    def complete(cls, n_systems: int, n_sources: int) -> "Cells":
        return cls(np.arange(n_systems * n_sources).reshape(n_systems, n_sources))

    @property
    def crowding(self) -> float:
        """From 1 for ten systems to 4 for forty. The longer a ranking is, the more luck adds up along it."""
        return float(np.clip(len(self.index) / 10, 1, 4))

    def usable(self, answers: Observations) -> Observations:
        """Those on pairs that may meet. Imported answers and other versions can have others."""
        first, second = self.source_of[answers.a], self.source_of[answers.b]
        return answers.take(np.flatnonzero((first == second) & (first >= 0)))

    def of_systems(self, answers: Observations) -> Observations:
        return Observations(self.system_of[answers.a], self.system_of[answers.b], answers.grades)

    def tally(self, pairs: Integers) -> Integers:
        """How often each [system, source] is in these pairs of excerpts."""
        counts = np.bincount(pairs.ravel(), minlength=len(self.system_of))
        return np.where(self.present, counts[self.index], 0)

"""Pooling participants' answers into the consensus.

A pool gives each participant their *cavity*, the prior that all the others imply, and takes back what they
add. It also gathers the evidence's gradient and average information by the logarithms of the variances.
"""

from abc import ABC, abstractmethod

import numpy as np

from antiphon.arrays import Floats
from antiphon.engine.inference.linalg import times
from antiphon.engine.inference.spaces import Space
from antiphon.engine.inference.systems import Sites, Update
from antiphon.engine.panel.population import CONSENSUS, DEVIATION, LOADING, Estimates, Population

_PERSONAL = slice(DEVIATION.start, LOADING + 1)


class Batch:
    """Participants who are fitted together, and the state of their fit."""

    sites: Sites
    following: Floats
    """The probability that each follows the consensus, which weighs their message."""
    taste: Floats
    """The others' consensus. With a participant's own answers in it, their taste for it would feed itself."""
    outsider_evidence: Floats

    def __init__(self, members: list[int], space: Space) -> None:
        self.members, self.space = members, space
        self.message: tuple[Floats, Floats] | None = None
        """The shift and precision that each adds to the consensus, once they have been visited."""

    def rescale(self, factor: float) -> None:
        """Follow the scores as they are multiplied by `factor`."""
        self.sites = Sites(self.sites.precision / factor**2, self.sites.shift / factor)
        self.taste = self.taste * factor
        if self.message is not None:
            self.message = self.message[0] / factor, self.message[1] / factor**2

    def loading(self, variances: Floats) -> Floats:
        """The covariance that comes of a stronger or weaker taste for the consensus."""
        scaled: Floats = variances[LOADING] * self.taste
        return scaled[:, :, None] * self.taste[:, None, :]


class Pool(ABC):
    population: Population
    scale_caution = 0.0
    """Extra precision that holds the logarithm of the total variance at its start."""

    def __init__(self) -> None:
        self.gradient, self.information = np.zeros(LOADING + 1), np.zeros((LOADING + 1, LOADING + 1))

    @abstractmethod
    def cavity(self, batch: Batch) -> tuple[Floats, Floats]:
        """Each member's prior as a follower, in the batch's space."""

    @abstractmethod
    def outsider(self, batch: Batch) -> Floats:
        """Each member's prior covariance as an outsider."""

    @abstractmethod
    def take(self, batch: Batch, update: Update) -> None:
        """Record what the members' answers did to the cavities last given out."""

    @abstractmethod
    def solve(self, batches: list[Batch], estimates: Estimates, directions: bool) -> None:
        """Make the next population, and start the next gradient. `directions` also adapts the deviation."""

    @abstractmethod
    def without(self, batch: Batch, row: int) -> Population:
        """The population as the others alone imply it."""

    def _add_personal(
        self, batch: Batch, update: Update, moved: Floats, traces: Floats, trust: float = 1
    ) -> None:
        """`moved` (B, r, 3) is each kind's covariance times the pull; `traces`, its trace with `shrink`."""
        pull, shrink = update.pull, update.shrink
        taste = batch.taste * np.sqrt(self.population.variances[LOADING])
        moved = np.dstack([moved, taste * (taste * pull).sum(1, keepdims=True)])
        traces = np.append(traces, batch.following @ (taste * times(shrink, taste)).sum(1))
        weighted = moved * batch.following[:, None, None]
        self.gradient[_PERSONAL] += trust / 2 * (np.einsum("br,brj->j", pull, weighted) - traces)
        self.information[_PERSONAL, _PERSONAL] += (
            trust / 2 * (weighted.swapaxes(1, 2) @ (shrink @ moved)).sum(0)
        )

    def _restart(self, gradient: Floats, information: Floats) -> None:
        self.gradient[:], self.information[:] = 0, 0
        self.gradient[CONSENSUS], self.information[CONSENSUS, CONSENSUS] = gradient, information

"""The next pair among systems. The server, replay and planning all deal through this."""

import numpy as np

from antiphon.arrays import Booleans, Floats, Integers
from antiphon.engine.inference.linalg import symmetric, tally
from antiphon.engine.ladder.belief import Ladder
from antiphon.engine.policy import Proposal
from antiphon.engine.selection.pairs import all_pairs

_NEARLY_AS_EASY = 0.02
_BARELY_SIGNIFICANT, _BARELY_WIDTH, _BARELY_HEIGHT = 2.3, 0.5, 0.5
# A dealer serves for so many pairs, or for this share of the answers that it knows.
_FEWEST_DEALS, _SHARE_OF_DEALS = 4, 1 / 40


class Dealer:
    """Deals from one state of knowledge, and allows for every pair that is dealt but not yet answered."""

    def __init__(self, ladder: Ladder, dealt: Integers) -> None:
        """`dealt` has the (M, 2) excerpts that are waiting for their answers."""
        self.ladder, self._cells, n = ladder, ladder.cells, len(ladder.mean)
        self._i, self._j = i, j = all_pairs(n)
        lead, variance = ladder.mean[i] - ladder.mean[j], self._spread(ladder.covariance)
        self._sureness = ladder.likelihood.probability(np.abs(lead), variance)
        self._noise = np.zeros((n, n))
        """1/τ: the variance of a Gaussian observation that is worth as much as an answer on this pair."""
        worth = ladder.likelihood.expected_precision(lead, variance)
        self._noise[i, j] = self._noise[j, i] = 1 / (worth + 1e-12) - variance
        whole = variance + ladder.floor[i] + ladder.floor[j]
        urgency = _urgency(np.abs(lead) / np.sqrt(whole), ladder.cells.crowding)
        self._weights = _laplacian(i, j, urgency / whole, n)
        a, b = self._cells.system_of[dealt.T]
        coming = ladder.covariance @ _laplacian(a, b, 1 / self._noise[a, b], n)
        self._covariance = symmetric(np.linalg.solve(np.eye(n) + coming, ladder.covariance).astype(float))
        self._heard = ladder.heard + self._cells.tally(dealt)
        self._left = max(_FEWEST_DEALS, _SHARE_OF_DEALS * ladder.heard.sum() / 2)

    @property
    def is_spent(self) -> bool:
        """Whether it is time for a dealer who knows the answers that have come since."""
        return bool(self._left <= 0)

    def deal(self, asked: Integers, reason: str, rng: np.random.Generator) -> Proposal:
        """For someone who was `asked` these (M, 2) excerpts. `reason` is ranking, random or easy."""
        cells, n = self._cells, len(self._noise)
        systems, sources = cells.system_of[asked], cells.source_of[asked[:, 0]]
        (low, high), once = np.sort(systems).T, _distinct(asked, cells.pairs.sum())
        low, high, spent = low[once], high[once], sources[once]
        offered = self._least_heard(sources, spent)
        shared = cells.present[:, offered].astype(np.float32)
        shared = shared @ shared.T
        np.subtract.at(shared, (low, high), offered[spent])
        a, b = self._systems(shared[self._i, self._j] > 0, reason, rng)
        offered &= cells.present[a] & cells.present[b]
        offered[spent[(low == a) & (high == b)]] = False
        source = self._source(a, b, offered, rng)
        self._expect(a, b, source)
        # The system that has less often been A, counted against its turns as B, goes first.
        turns = np.bincount(systems[:, 0], minlength=n) - np.bincount(systems[:, 1], minlength=n)
        pair = cells.index[[b, a] if turns[a] - turns[b] + rng.random() > 0.5 else [a, b], source]
        lead, model = self.ladder.differences(*pair[:, None]), self.ladder.likelihood
        return Proposal(
            pair[0].item(),
            pair[1].item(),
            reason,
            model.information(*lead).item(),
            model.probability(*lead).item(),
        )

    def _least_heard(self, heard: Integers, spent: Integers) -> Booleans:
        """Among the sources that have a pair left for this participant. The last one waits if it can."""
        count = len(self._cells.pairs)
        times = np.bincount(heard, minlength=count).astype(float)
        times[heard[-1:]] += 0.5
        times[np.bincount(spent, minlength=count) >= self._cells.pairs] = np.inf
        return np.asarray(times == times.min())

    def _systems(self, allowed: Booleans, reason: str, rng: np.random.Generator) -> tuple[int, int]:
        values = rng.random(len(allowed))
        if reason == "ranking":
            values = self._gains() * (1 + 1e-6 * values)
        elif reason == "easy":
            values += self._sureness >= self._sureness[allowed].max() - _NEARLY_AS_EASY
        best = np.where(allowed, values, -np.inf).argmax()
        return int(self._i[best]), int(self._j[best])

    def _source(self, a: int, b: int, offered: Booleans, rng: np.random.Generator) -> int:
        """Each of the two systems should meet every source alike, and so should the study as a whole."""
        used = self._heard[a] + self._heard[b] + (self._heard.sum(0) + rng.random(len(offered))) / 2
        return int(np.where(offered, used, np.inf).argmin())

    def _gains(self) -> Floats:
        """xᵀCLCx / (xᵀCx + 1/τ): what an answer on each pair x removes of the weighted variances."""
        covariance = self._covariance
        removed = self._spread(covariance @ self._weights @ covariance)
        return removed / (self._spread(covariance) + self._noise[self._i, self._j])

    def _spread(self, matrix: Floats) -> Floats:
        """xᵀ·matrix·x for each pair x of systems."""
        own = matrix.diagonal()
        return np.asarray(own[self._i] + own[self._j] - 2 * matrix[self._i, self._j])

    def _expect(self, a: int, b: int, source: int) -> None:
        reach = self._covariance[a] - self._covariance[b]
        self._covariance -= np.outer(reach, reach / (reach[a] - reach[b] + self._noise[a, b]))
        self._heard[[a, b], source] += 1
        self._left -= 1


def _urgency(z: Floats, crowding: float) -> Floats:
    """Once the answers have doubled, a pair's misordering falls with its variance s² at about exp(−z²)/s².

    By that alone, equal systems that look different by luck would be left so, and luck would add up along
    the ranking. Every pair whose difference is barely significant is therefore urgent too.
    """
    barely = (z - _BARELY_SIGNIFICANT) / _BARELY_WIDTH
    return np.asarray(np.exp(-(z**2)) + crowding * _BARELY_HEIGHT * np.exp(barely**2 / -2) + 1e-12)


def _laplacian(a: Integers, b: Integers, weights: Floats, n: int) -> Floats:
    between = tally(a * n + b, weights, n * n).reshape(n, n)
    return np.asarray(np.diag(between.sum(0) + between.sum(1)) - between - between.T)


def _distinct(asked: Integers, n_pairs: int) -> Integers:
    """A row for each pair that was asked. Once all have been, they may come round again."""
    rows = np.unique(asked.max(1) * (asked.max(initial=0) + 1) + asked.min(1), return_index=True)[1]
    return rows if len(rows) < n_pairs else rows[:0]

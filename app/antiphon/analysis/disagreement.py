"""Where a panel splits: its camps, or its axis of taste, in tables and in words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from antiphon.analysis.scores import DimensionFit
from antiphon.arrays import Floats, Integers
from antiphon.engine.panel import Split
from antiphon.phrases import joined

PLACE_COLUMNS = ("participant", "place", "place_sd", "camp")
TASTE_COLUMNS = ("dimension", "item", "mean", "axis", "camp_1", "camp_2")
_MOST_TO_ORDER = 300


@dataclass(frozen=True, eq=False)
class Disagreement:
    fit: DimensionFit
    split: Split

    @cached_property
    def camps(self) -> Integers | None:
        """Each participant's camp: 1 for the larger, or 2."""
        if self.split.camps is None:
            return None
        return np.where(self.split.camps == np.bincount(self.split.camps).argmax(), 1, 2)

    @property
    def side_names(self) -> tuple[str, str]:
        return ("At +1", "At −1") if self.camps is None else ("Camp 1", "Camp 2")

    @cached_property
    def axis(self) -> Floats:
        """Centred as the consensus is."""
        axis = pd.Series(self.split.axis)
        return np.asarray(axis - axis.groupby(self.fit.consensus.group).transform("mean"))

    @cached_property
    def sides(self) -> Floats:
        """(2, excerpts): the scores of each camp, or of someone one sd along the axis either way."""
        places = (
            [1, -1] if self.camps is None else [self.split.places[self.camps == n].mean() for n in (1, 2)]
        )
        return self.fit.consensus.mean + np.outer(places, self.axis)

    @cached_property
    def order(self) -> Integers:
        """The compared excerpts, from those that the first side raises most to those that the second does."""
        heard = np.flatnonzero(~self.fit.consensus.predicted)
        return heard[np.argsort((self.sides[1] - self.sides[0])[heard], kind="stable")]

    def places(self) -> pd.DataFrame:
        camps = [None] * len(self.fit.participants) if self.camps is None else self.camps
        columns = self.fit.participants, self.split.places, self.split.place_sd, camps
        return pd.DataFrame(dict(zip(PLACE_COLUMNS, columns, strict=True)))

    def tastes(self) -> pd.DataFrame:
        camps = (np.nan, np.nan) if self.camps is None else self.sides
        columns = self.fit.dimension, self.fit.items, self.fit.consensus.mean, self.axis, *camps
        return pd.DataFrame(dict(zip(TASTE_COLUMNS, columns, strict=True)))

    def _reversed_share(self) -> float:
        """Of the pairs that can be compared, those that the two sides order differently."""
        some = self.order[:: -(-len(self.order) // _MOST_TO_ORDER)]
        a, b = some[np.array(np.triu_indices(len(some), 1))]
        group = self.fit.consensus.group
        return float(((self.sides[:, a] - self.sides[:, b]).prod(axis=0) < 0)[group[a] == group[b]].mean())

    def describe(self) -> str:
        count = min(2, len(self.order) // 2)
        ends = (end[:count] for end in (self.order, self.order[::-1]))
        higher, lower = (joined(f"“{self.fit.items[item]}”" for item in end) for end in ends)
        differing = f"order {self._reversed_share():.0%} of pairs differently"
        if self.camps is None:
            return (
                f"On {self.fit.dimension}, participants differ along one axis of taste, which explains "
                f"{self.split.share:.0%} of their differences. Two people at +1 and −1 on it {differing}: "
                f"the first puts {higher} higher, and {lower} lower. The consensus lies between them."
            )
        larger, smaller = np.bincount(self.camps)[1:]
        return (
            f"On {self.fit.dimension}, participants split into two camps, of {larger:,} and {smaller:,}, "
            f"which {differing}. Camp 1 puts {higher} higher than camp 2 does, and {lower} lower. "
            "The consensus is the average over both, and may be nobody's own order."
        )


def disagreement(fit: DimensionFit) -> Disagreement | None:
    """None where participants differ in no shared way."""
    split = fit.panel.split if len(fit.answers) > 1 else None
    return None if split is None else Disagreement(fit, split)

"""A study's excerpts as the models see them. Every fit of a panel shares one, and so its cached kernels."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from antiphon.arrays import Floats, Integers
from antiphon.engine.gaussians import chunks
from antiphon.engine.individual import SETTINGS, IndividualModel, Settings
from antiphon.engine.paper.model import PreferenceModel
from antiphon.engine.priors.kernels import squared_distances
from antiphon.engine.priors.scaling import Scaler
from antiphon.engine.priors.terms import Term, terms_of
from antiphon.errors import InputError


class Catalogue:
    def __init__(self, raw: Floats, scaler: Scaler, settings: Settings = SETTINGS) -> None:
        self.raw, self.scaler, self.settings = raw, scaler, settings
        self.features = scaler.transform(raw)
        self.individual = IndividualModel(self.features, settings)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return terms_of(self.features)

    @cached_property
    def paper(self) -> PreferenceModel:
        return PreferenceModel(self.features)

    def scale(self, new_features: ArrayLike) -> Floats:
        if not self.raw.shape[1]:
            raise InputError("This panel was made without features, so it cannot judge new excerpts.")
        return self.scaler.transform(new_features)

    def novelty(self, new_features: ArrayLike, rated: Integers) -> Floats:
        new, known = self.scale(new_features), self.features[rated]
        sample = known[:: -(-len(known) // 2000)]
        usual = float(np.percentile(_nearest(sample, known, 1), 95)) if len(known) > 1 else 1.0
        # Among duplicates the usual distance is nothing, and no yardstick.
        return _nearest(new, known, 0) / max(usual, 0.05)


def _nearest(points: Floats, known: Floats, skip: int) -> Floats:
    """Each point's distance to the nearest known one, after the `skip` nearest."""
    parts = (
        np.partition(squared_distances(points[rows], known), skip)[:, skip] for rows in chunks(len(points))
    )
    return np.concatenate([np.empty(0), *map(np.sqrt, parts)])

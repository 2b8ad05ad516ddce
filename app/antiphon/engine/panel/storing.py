"""A panel as bytes."""

from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from antiphon import archive
from antiphon.arrays import Floats, Integers
from antiphon.engine.checks import as_features
from antiphon.engine.gaussians import Dense
from antiphon.engine.panel.catalogue import Catalogue
from antiphon.engine.panel.population import DensePopulation, Estimates, LowRankPopulation, Population
from antiphon.engine.priors.scaling import Scaler
from antiphon.engine.priors.terms import DenseBasis
from antiphon.errors import InputError

_KIND, _FORMAT = "panel", 1


class Stored(NamedTuple):
    method: str
    n_participants: int
    exposure: Integers
    catalogue: Catalogue
    population: Population


def write(stored: Stored, with_features: bool) -> bytes:
    catalogue, population = stored.catalogue, stored.population
    details = {
        "method": stored.method,
        "participants": stored.n_participants,
        "followers": population.estimates.followers,
        "stretch": population.estimates.stretch,
        "variances": population.variances.tolist(),
        "features_checksum": _checksum(catalogue.raw),
    }
    arrays: dict[str, Any] = {
        "exposure": stored.exposure.astype(np.int32),
        "scaler": np.array([catalogue.scaler.centre, catalogue.scaler.weight]),
    }
    if with_features or not catalogue.raw.size:
        arrays["features"] = catalogue.raw
    if isinstance(population, DensePopulation):
        lower = np.tril_indices(len(catalogue.raw))
        arrays["mean"] = population.belief.mean
        arrays["covariances"] = np.array([population.belief.covariance[lower], population.deviation[lower]])
    else:
        assert isinstance(population, LowRankPopulation)
        details["people"] = population.people
        arrays["observations"] = np.array([population.precision, population.shift])
    return archive.pack(_KIND, _FORMAT, details, arrays)


def read(data: bytes, features: ArrayLike | None) -> Stored:
    details, arrays = archive.unpack(data, _KIND, _FORMAT)
    features = arrays.get("features", features)
    if features is None:
        raise InputError("This panel was stored without its features. Pass them to open it.")
    raw = as_features(features, gaps=True)
    try:
        if _checksum(raw) != details["features_checksum"] or len(raw) != len(arrays["exposure"]):
            raise InputError("These are not the features that this panel was fitted with.")
        catalogue = Catalogue(raw, Scaler(*arrays["scaler"]))
        basis = catalogue.basis
        estimates = Estimates(np.array(details["variances"]), details["followers"], details["stretch"])
        population: Population
        if isinstance(basis, DenseBasis):
            consensus, deviation = (_symmetric(lower, len(raw)) for lower in arrays["covariances"])
            population = DensePopulation(basis, estimates, Dense(arrays["mean"], consensus), deviation)
        else:
            population = LowRankPopulation(
                basis, estimates, arrays["observations"][0], arrays["observations"][1], details["people"]
            )
        exposure = arrays["exposure"].astype(np.intp)
        return Stored(details["method"], details["participants"], exposure, catalogue, population)
    except KeyError as missing:
        raise InputError(f"This panel is damaged: it lacks {missing}.") from None


def _checksum(raw: Floats) -> int:
    # NaN has many bit patterns, and zero has two.
    return crc32((np.nan_to_num(raw, nan=np.inf) + 0.0).astype("<f8").tobytes())


def _symmetric(lower: Floats, n: int) -> Floats:
    matrix = np.empty((n, n))
    rows, columns = np.tril_indices(n)
    matrix[rows, columns] = matrix[columns, rows] = lower
    return matrix

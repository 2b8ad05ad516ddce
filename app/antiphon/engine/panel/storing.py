"""A panel as bytes."""

from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from antiphon import archive
from antiphon.arrays import Floats, Integers
from antiphon.engine.checks import as_features
from antiphon.engine.likelihood import Likelihood
from antiphon.engine.observations import AnswerScale
from antiphon.engine.panel.catalogue import Catalogue
from antiphon.engine.panel.population import Message, Population
from antiphon.engine.priors.scaling import Scaler
from antiphon.engine.priors.terms import Term, summed
from antiphon.errors import InputError

_KIND, _FORMAT = "panel", 2


class StoredPanel(NamedTuple):
    method: str
    answers: AnswerScale
    n_participants: int
    exposure: Integers
    catalogue: Catalogue
    population: Population


def write(stored: StoredPanel, with_features: bool) -> bytes:
    catalogue, population = stored.catalogue, stored.population
    details = {
        "method": stored.method,
        "answers": stored.answers,
        "participants": stored.n_participants,
        "shared": population.shared.tolist(),
        "personal": population.personal.tolist(),
        "cuts": population.likelihood.cuts,
        "mistaken": population.mistaken,
        "settings": catalogue.settings,
        "features_checksum": _checksum(catalogue.raw),
    }
    precision, shift = population.message
    arrays: dict[str, Any] = {
        "exposure": stored.exposure.astype(np.int32),
        "scaler": np.array([catalogue.scaler.centre, catalogue.scaler.weight]),
        "precision": precision[np.tril_indices(len(shift))] if precision.ndim == 2 else precision,
        "shift": shift,
        "doubts": population.doubts,
        "axes": population.axes,
    }
    if with_features or not catalogue.raw.size:
        arrays["features"] = catalogue.raw
    return archive.pack(_KIND, _FORMAT, details, arrays)


def read(data: bytes, features: ArrayLike | Catalogue | None) -> StoredPanel:
    details, arrays = archive.unpack(data, _KIND, _FORMAT)
    try:
        catalogue = _catalogue(details, arrays, arrays.get("features", features))
        if "variances" in details:
            population = _from_format_1(catalogue.terms, details, arrays)
        else:
            precision, shift = arrays["precision"], arrays["shift"]
            population = Population(
                catalogue.terms,
                np.array(details["shared"]),
                np.array(details["personal"]),
                Likelihood(tuple(details["cuts"])),
                Message(
                    _symmetric(precision, len(shift)) if len(shift) < len(precision) else precision, shift
                ),
                arrays["doubts"],
                arrays["axes"],
                details["mistaken"],
            )
        people, exposure = details["participants"], arrays["exposure"].astype(np.intp)
        return StoredPanel(
            details["method"], details.get("answers", "binary"), people, exposure, catalogue, population
        )
    except KeyError as missing:
        raise InputError(f"This panel is damaged: it lacks {missing}.") from None


def _catalogue(
    details: dict[str, Any], arrays: dict[str, Any], given: ArrayLike | Catalogue | None
) -> Catalogue:
    if given is None:
        raise InputError("This panel was stored without its features. Pass them to open it.")
    raw = given.raw if isinstance(given, Catalogue) else as_features(given, gaps=True)
    if _checksum(raw) != details["features_checksum"] or len(raw) != len(arrays["exposure"]):
        raise InputError("These are not the features that this panel was fitted with.")
    if isinstance(given, Catalogue):
        return given
    return Catalogue(
        raw, Scaler(*arrays["scaler"]), tuple(map(tuple, details.get("settings", _FORMAT_1_SETTINGS)))
    )


_FORMAT_1_SETTINGS = (0.25, 1, 1, 0.8), (0.25, 2.2, 1.5, 0.8), (0.25, 1.5, 1, 1.6), (0.25, 4, 1.5, 1.8)


def _from_format_1(terms: tuple[Term, ...], details: dict[str, Any], arrays: dict[str, Any]) -> Population:
    """With the very consensus that was stored. Its uncertain overall scale, `stretch`, becomes a doubt."""
    shared, personal = np.reshape(details["variances"][:6], (2, len(terms), -1)).sum(2)
    if "mean" in arrays:
        precision = np.linalg.inv(_symmetric(arrays["covariances"][0], len(mean := arrays["mean"])))
        message = Message(precision - np.linalg.inv(summed(terms, shared).whole()[1]), precision @ mean)
    else:
        message = Message(*arrays["observations"])
        mean = message.applied_to_low_rank(summed(terms, shared))[0].mean
    people, doubts = details.get("people", 0), details["stretch"] * mean[:, None]
    return Population(
        terms,
        shared,
        personal,
        Likelihood(),
        message,
        doubts,
        doubts[:, :0],
        1 / people if people > 0.5 else 0,
    )


def _checksum(raw: Floats) -> int:
    # NaN has many bit patterns, and zero has two.
    return crc32((np.nan_to_num(raw, nan=np.inf) + 0.0).astype("<f8").tobytes())


def _symmetric(lower: Floats, n: int) -> Floats:
    matrix = np.empty((n, n))
    rows, columns = np.tril_indices(n)
    matrix[rows, columns] = matrix[columns, rows] = lower
    return matrix

"""A row per dimension, and a row per participant: how much was answered, and how well it hangs together."""

import numpy as np
import pandas as pd

from antiphon.analysis.agreement import LEAST_TO_MEASURE, agreement, triads
from antiphon.analysis.consensus import split_half
from antiphon.analysis.dataset import Dataset
from antiphon.analysis.disagreement import PLACE_COLUMNS, disagreement
from antiphon.analysis.scores import DimensionFit


def participant_summary(dataset: Dataset, fit: DimensionFit) -> pd.DataFrame:
    """Each participant's number of answers, agreement, circular triads, and place if the panel splits."""
    dimension, found = fit.dimension, disagreement(fit)
    table = agreement(dataset, dimension).participants.merge(triads(dataset, dimension), on="participant")
    table.insert(1, "dimension", dimension)
    table.insert(2, "n_comparisons", np.bincount(dataset.on(dimension).who))
    places = found.places() if found else pd.DataFrame(columns=PLACE_COLUMNS)
    return table.merge(places.astype({"place": float, "place_sd": float, "camp": "Int64"}), how="left")


def dimension_summary(dataset: Dataset, fit: DimensionFit) -> dict[str, object]:
    dimension, found = fit.dimension, disagreement(fit)
    pairs = dataset.on(dimension)
    groups = pairs.groups()
    agreed, halves = agreement(dataset, dimension), split_half(dataset, dimension)
    circular, complete = triads(dataset, dimension)[["circular", "triads"]].sum()
    return {
        "dimension": dimension,
        "participants": len(agreed.participants),
        "excerpts": int((groups >= 0).sum()),
        "groups": int(groups.max()) + 1,
        "n_comparisons": len(pairs),
        "split_half_r": halves.correlation if halves else np.nan,
        "reliability": halves.reliability if halves else np.nan,
        "halves_of": halves.halves_of if halves else None,
        "agreement": agreed.share,
        "kendall_u": agreed.kendall_u,
        "circular_share": circular / complete if complete >= LEAST_TO_MEASURE else np.nan,
        "shared_answers": agreed.shared_answers,
        "disagreement": found and ("axis" if found.camps is None else "camps"),
        "axis_share": found.split.share if found else np.nan,
        **({} if pairs.scale == "binary" else {"tie_share": float(np.mean(pairs.grade == 0))}),
    }

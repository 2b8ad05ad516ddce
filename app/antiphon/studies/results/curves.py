"""How well the raters of a study's track steps agree: by excerpt, and by participant."""

from collections import defaultdict

import numpy as np

from antiphon.progress import Progress
from antiphon.studies import Json
from antiphon.studies.collected.answers import included
from antiphon.studies.collected.curves import passages
from antiphon.studies.results.cache import ResultRequest
from antiphon.tracking.ratings import agreement


def make(wanted: ResultRequest, progress: Progress) -> Json:
    rated = passages(wanted.site, included(wanted.study.id, simulated=wanted.simulated))
    excerpts = []
    people: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for done, passage in enumerate(rated):
        progress("Comparing raters", done, len(rated))
        for dimension, curves in sorted(passage.scored.items()):
            found = agreement(list(curves.values()))
            excerpts.append(
                {
                    "item": passage.item,
                    "name": passage.name,
                    "dimension": dimension,
                    "raters": len(curves),
                    "level": float(np.nanmean(passage.mean(dimension))),
                    "alpha": _mean([found.alpha]),
                    "spread": _mean([found.spread]),
                }
            )
            for (label, curve), correlation in zip(curves.items(), found.with_others, strict=True):
                people[label].append((correlation, bool(np.nanmin(curve) == np.nanmax(curve))))
    raters = [
        {
            "label": label,
            "curves": len(own),
            "with_others": _mean([correlation for correlation, _ in own]),
            "still": sum(still for _, still in own),
        }
        for label, own in sorted(people.items())
    ]
    return {"excerpts": excerpts, "raters": raters, "n_excerpts": len(rated)}


def _mean(values: list[float]) -> float | None:
    known = [value for value in values if not np.isnan(value)]
    return float(np.mean(known)) if known else None

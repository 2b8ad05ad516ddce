"""What makes each kind of result. This is slow to import, so `cache` does that on first use."""

from collections.abc import Callable

from antiphon.progress import Progress
from antiphon.studies import Json
from antiphon.studies.results import evaluation, model, monitor, plan, predictions, space, tracking
from antiphon.studies.results.request import ResultKind, ResultRequest

MAKERS: dict[ResultKind, Callable[[ResultRequest, Progress], Json]] = {
    "curves": tracking.rater_agreement,
    "evaluation": evaluation.make,
    "model": model.make,
    "monitor": monitor.of_study,
    "participant": monitor.of_participant,
    "plan": plan.make,
    "predictions": predictions.make,
    "space": space.scores,
    "spread": space.spread,
}

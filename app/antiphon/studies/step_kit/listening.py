"""The server's own check that there was time to listen."""

from collections.abc import Iterable

from antiphon.errors import ConflictError
from antiphon.studies.design.schema import Design
from antiphon.studies.step_kit.context import Context, Step

_CLOCK_SLACK_SECONDS = 0.1
_USUAL_PIECE_SECONDS = 30.0


def time_left(context: Context, step: Step, seconds: float) -> float:
    """What remains of `seconds` since the step was issued. Previews and simulated listeners never wait."""
    return max(0.0, step.issued_at + seconds - context.now) if context.participant.kind == "real" else 0.0


def require_time(context: Context, step: Step, seconds: float, what: str) -> None:
    if time_left(context, step, seconds) > _CLOCK_SLACK_SECONDS:
        raise ConflictError(f"{what}, which takes {seconds:.1f} s.", "too_early")


def require_heard(context: Context, step: Step, lengths: Iterable[float]) -> None:
    """Refuse an answer that comes before clips of these lengths can have been heard as the study asks."""
    listening = context.design.listening
    needed = sum(each if listening == "full" else min(each, listening) for each in lengths)
    require_time(context, step, needed, "Every clip must be heard first")


def clip_seconds(design: Design) -> float:
    """The length of an excerpt, for estimates."""
    return _USUAL_PIECE_SECONDS if design.excerpt.seconds == "whole" else design.excerpt.seconds

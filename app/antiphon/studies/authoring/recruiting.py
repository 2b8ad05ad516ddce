"""What a design's exits do, and what is amiss with them."""

from typing import NamedTuple, get_args

from antiphon.studies.design.recruiters import Leaving, Outcome, WayOut
from antiphon.studies.design.schema import Design

_WHO: dict[Leaving, str] = {
    "completed": "completes the study",
    "no_consent": "declines consent",
    "failed_check": "is screened out",
    "device_problem": "cannot get sound to work",
    "withdrawn": "withdraws",
    "turned_away": "finds the study full, paused or closed",
}
_NEEDS: dict[Leaving, str] = {
    "no_consent": "the study has no consent step",
    "failed_check": "no headphone test screens out (on_failure: screen_out), so those who fail one go on",
}


class Departure(NamedTuple):
    who: str
    way_out: WayOut


def departures(design: Design) -> list[Departure]:
    """Each way of leaving that can happen, and where it leads."""
    if (recruiter := design.recruiter) is None:
        return []
    blanks = dict.fromkeys(recruiter.parameters, "")
    return [Departure(_who(design, each), recruiter.exit_for(each, "", blanks)) for each in _possible(design)]


def exit_warnings(design: Design) -> list[str]:
    if (recruiter := design.recruiter) is None:
        return []
    exits, possible, warnings = recruiter.exits, _possible(design), []
    for leaving, lack in _NEEDS.items():
        if exits.of(leaving) and leaving not in possible:
            warnings.append(f"Nobody can reach the exit “{leaving}”: {lack}.")
    if exits.sittings and not design.in_sittings:
        warnings.append("Nobody can reach the exits under “sittings”: the study is one sitting.")
    paying = exits.of("completed")
    if paying is None or (recruiter.name == "sona" and paying.url is None):
        warnings.append(f"Nothing tells {recruiter.title} who has completed: give the exit “completed”.")
    for leaving in ("no_consent", "failed_check", "turned_away"):
        if paying and leaving in possible and exits.of(leaving) == paying:
            warnings.append(f"Someone who {_WHO[leaving]} gets the same exit as one who completes.")
    if paying and (stuck := [each.who for each in departures(design) if each.way_out == WayOut()]):
        warnings.append(f"There is no code or way back for someone who {'; or '.join(stuck)}.")
    return warnings


def _possible(design: Design) -> list[Leaving]:
    assert design.recruiter
    early = {step.early_outcome() for step in design.steps}
    outcomes = [each for each in get_args(Outcome) if each in early or each not in _NEEDS]
    sittings = range(1, max(1, len(design.recruiter.exits.sittings)) + 1) if design.in_sittings else ()
    return [*sittings, *outcomes, "turned_away"]


def _who(design: Design, leaving: Leaving) -> str:
    if not isinstance(leaving, int):
        return _WHO[leaving]
    assert design.recruiter
    is_last = leaving >= len(design.recruiter.exits.sittings)
    return f"ends sitting {leaving}" + (", or a later one before the last" if is_last else "")

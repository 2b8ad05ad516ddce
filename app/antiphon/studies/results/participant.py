"""The quality of one participant's answers."""

from antiphon.analysis.figures.monitoring import foresight_plot
from antiphon.progress import Progress
from antiphon.storage.tables import participants
from antiphon.studies import Json
from antiphon.studies.collected.quality import assess
from antiphon.studies.results.cache import ResultRequest
from antiphon.studies.results.monitor import predicted_answers
from antiphon.studies.results.showing import shown


def make(wanted: ResultRequest, progress: Progress) -> Json:
    """Options: `participant`."""
    site, who = wanted.site, wanted.options["participant"]
    found = assess(site, wanted.study, simulated=wanted.simulated, participant_id=who, progress=progress).get(
        who
    )
    answers = predicted_answers(wanted, participants.c.id == who)
    return {
        "measures": [
            {
                "title": each.title,
                "text": each.text,
                "known": each.value is not None,
                "flagged": bool(each.flagged),
            }
            for each in (found.measures if found else ())
        ],
        "blocks": shown([foresight_plot(answers)] if len(answers) else [], wanted.simulated),
    }

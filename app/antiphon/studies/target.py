"""Pausing a study whose results are sure enough."""

from sqlalchemy import update

from antiphon.phrases import share
from antiphon.storage.audit import log_action
from antiphon.storage.site import Site
from antiphon.storage.tables import studies
from antiphon.studies.lookup import study_by_id
from antiphon.studies.standing import readings, standing_of
from antiphon.studies.versions import load_version

# The certainty wavers from fit to fit. Only a larger fall, as after exclusions, undoes a reached target.
_LAPSE = 0.02


def heed_target(site: Site, study_id: int) -> None:
    """A version pauses once, so whoever resumes it is not overruled. An opening under way goes on."""
    study = study_by_id(site, study_id)
    version = load_version(site, study.version_id) if study.version_id else None
    if version is None or (target := version.design.target) is None:
        return
    certainty = min((reading.certainty or 0 for _, reading in readings(site, version)), default=0)
    ours = update(studies).filter_by(id=study_id, version_id=version.id)
    if certainty < target.certainty:
        # Additions lower it too, and must still be heard before a later version pauses.
        if study.reached_on == version.id and certainty < target.certainty - _LAPSE:
            site.database.change(ours.values(reached_on=None))
    elif study.reached_on != version.id and not standing_of(site, study).awaiting_exposure:
        because = f"It reached its target: a certainty of {share(target.certainty)}."
        ours = ours.where(studies.c.reached_on.is_distinct_from(version.id)).values(reached_on=version.id)
        if site.database.change(ours.filter_by(state="open").values(state="paused", paused_because=because)):
            log_action(site.database, "(the target)", "paused the study", study_id, because)
        site.database.change(ours.where(studies.c.state != "open"))

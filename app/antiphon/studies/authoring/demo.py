"""The demo study: the user's music or Antiphon's own, with simulated listeners to fill the plots."""

import hashlib
from pathlib import Path

import numpy as np
from sqlalchemy import select

from antiphon.analysis.simulation import simulate_listeners
from antiphon.arrays import Floats
from antiphon.audio.composer import PIECES, compose
from antiphon.engine.observations import AnswerScale
from antiphon.formats.audio_sources import list_audio
from antiphon.progress import Progress, silent
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.storage.tables import participants
from antiphon.studies.authoring.creation import Contents, create_study
from antiphon.studies.authoring.lifecycle import delete_study, open_study
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Version
from antiphon.studies.feature_table import StoredFeatures, load_feature_table
from antiphon.studies.lookup import all_studies
from antiphon.studies.running.simulated import run_simulated
from antiphon.studies.study_file import as_given, parse_design
from antiphon.studies.versions import newest_version

_LISTENERS = 10
_SETTINGS = {"title": "How does this music sound?", "comparisons": 12, "listening": 3}
# What simulated listeners go by in the user's music: busy and bright is exciting, major is happy.
_CUES = {
    "arousal": ("pulse.onsets.mean", "spectral2.flux.mean", "spectral2.brightness.mean"),
    "valence": ("key.mode.mean", "key.clarity.mean", "tempo.strength.mean"),
}


def make_demo(
    site: Site, folder: Path | None, answers: AnswerScale = "binary", *, progress: Progress = silent
) -> Version:
    """Open the demo study for this music, or return the one made earlier."""
    sources = list_audio(folder) if folder else None
    slug = "demo" if answers == "binary" else f"demo-{answers}"
    if sources:
        slug += (
            "-" + hashlib.sha256(repr([(each.id, each.size) for each in sources]).encode()).hexdigest()[:4]
        )
    design = parse_design({"slug": slug, "answers": answers, **_SETTINGS})
    for study in all_studies(site):
        if study.slug == slug:
            if not _is_half_made(site, study, design):
                return newest_version(site, study)
            delete_study(site, study.id)
    study_id = create_study(site, Contents(design, sources or compose(progress=progress)), progress)
    try:
        version = open_study(site, study_id)
        _add_listeners(site, version, composed=sources is None, progress=progress)
    except BaseException:
        delete_study(site, study_id)
        raise
    return version


def _is_half_made(site: Site, study: Study, design: Design) -> bool:
    """Whether this is a demo whose making was killed, and that nobody has used or edited since."""
    kinds = site.database.scalars(select(participants.c.kind).filter_by(study_id=study.id))
    return study.draft == as_given(design) and set(kinds) <= {"simulated"} and len(kinds) < _LISTENERS


def _add_listeners(site: Site, version: Version, *, composed: bool, progress: Progress) -> None:
    rng = np.random.default_rng(0)
    assert version.features_key is not None
    table = load_feature_table(site, version.features_key)
    pieces = {piece.name: piece for piece in PIECES}
    panels = {}
    for name in version.design.dimension_names:
        consensus = (
            np.array([getattr(pieces[item], name) for item in version.items])
            if composed
            else _by_cues(table, name)
        )
        panels[name] = simulate_listeners(
            _LISTENERS, rng=rng, features=table.values, consensus=consensus, agreement=0.85
        )
    for number in range(_LISTENERS):
        run_simulated(site, version, {name: panel[number] for name, panel in panels.items()}, rng)
        progress("Simulating listeners", number + 1, _LISTENERS)


def _by_cues(table: StoredFeatures, dimension: str) -> Floats:
    cues = table.values[:, [table.columns.index(name) for name in _CUES[dimension]]]
    return np.asarray(cues.argsort(axis=0).argsort(axis=0).mean(axis=1), dtype=float)

"""Where the study's models put music that nobody has heard."""

from dataclasses import replace

from antiphon.analysis.figures.page import Paragraph
from antiphon.analysis.prediction import Model
from antiphon.formats.tables import Upload
from antiphon.judgements.facets import PEOPLE
from antiphon.progress import Progress
from antiphon.studies import Json
from antiphon.studies.clips import stored_audio
from antiphon.studies.results.fitted import fitted
from antiphon.studies.results.new_music import list_new_music
from antiphon.studies.results.request import ResultRequest
from antiphon.studies.results.showing import shown
from antiphon.workflows.predict import predict


def make(wanted: ResultRequest, progress: Progress) -> Json:
    """Options: `axes`, `participant`, and `music`, which changes with the uploads."""
    site, models = wanted.site, fitted(wanted)
    axes = [name for name in wanted.options["axes"] if models.has_answers(name)]
    files = list_new_music(site, wanted.study.id)
    if not axes or not files:
        return {}
    progress("Fitting", 0, 1)
    model = Model.of(models.dataset, {name: models.fit(name) for name in axes})
    music = (
        [stored_audio(site, file.item, file.file_name, file.sha256) for file in files]
        if models.dataset.features_from_audio
        else Upload(files[-1].file_name, site.store.get(files[-1].sha256))
    )
    model = replace(model, cohort=PEOPLE)  # the page and its figures say so already
    found = predict(model, music, participant=models.participant, progress=progress)
    placed = list(found.dimensions)
    charts = found.charts((placed[0], placed[1]) if len(placed) == 2 else None)
    return {"blocks": shown([*(Paragraph(note, note=True) for note in found.notes), *charts], wanted.cohort)}

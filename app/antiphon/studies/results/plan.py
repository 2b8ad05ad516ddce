"""How many participants and comparisons this study needs, by simulation on its excerpts."""

from dataclasses import replace

from antiphon.analysis.figures.page import Paragraph
from antiphon.judgements.facets import Cohort
from antiphon.progress import Progress
from antiphon.studies import Json
from antiphon.studies.authoring.lifecycle import prepare
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.results.request import ResultRequest
from antiphon.studies.results.showing import shown
from antiphon.workflows.simulate import plan_study, settings_like


def make(wanted: ResultRequest, progress: Progress) -> Json:
    """Options: `dimension`, and `settings`, the fields of PlanSettings that differ from the study's own."""
    site, study, dimension = wanted.site, wanted.study, wanted.options["dimension"]
    if study.version_id is None:
        prepare(site, study.id, progress=progress)
    dataset = study_dataset(site, study)
    settings = replace(settings_like(dataset, dimension), **wanted.options["settings"])
    features = dataset.feature_matrix(dimension)
    groups = None if features is None else dataset.feature_groups(dimension)
    plan = plan_study(len(dataset.items), features, groups, settings=settings, progress=progress)
    return {
        "asked": wanted.options,
        "excerpts": len(dataset.items),
        "answers": settings.answers,
        "agreement": settings.agreement,
        "signal": settings.signal,
        "needs": plan.needs.drop(columns="standard_error").to_dict("records"),
        "blocks": shown(
            [*(Paragraph(note, note=True) for note in plan.notes), *plan.charts()], Cohort(simulated=True)
        ),
    }

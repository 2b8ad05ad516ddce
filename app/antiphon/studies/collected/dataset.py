"""A study's answers as the Dataset that every analysis takes."""

from collections.abc import Callable, Mapping
from statistics import fmean
from typing import Any, TypeVar

import pandas as pd
from sqlalchemy import ColumnElement, func, select

from antiphon.analysis.dataset import Dataset, Procedure, with_conditions
from antiphon.formats.details import typed_details
from antiphon.judgements.facets import PEOPLE, Cohort, Facet
from antiphon.phrases import listing
from antiphon.progress import Progress, silent
from antiphon.storage.rows import Study
from antiphon.storage.site import Site, open_site
from antiphon.storage.tables import participants
from antiphon.studies.collected.answers import included, of_cohort, responses
from antiphon.studies.collected.hypotheses import named_hypotheses
from antiphon.studies.collected.judgements import OF_EXCERPTS, read_judgements
from antiphon.studies.collected.roster import IS_IMPORTED
from antiphon.studies.collected.titles import excerpt_details, excerpt_titles
from antiphon.studies.design.dimensions import Dimension
from antiphon.studies.design.entry import Entry
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Excerpt, Version
from antiphon.studies.feature_table import StoredFeatures
from antiphon.studies.lookup import find_study, study_by_id
from antiphon.studies.meanings import earlier_dimensions
from antiphon.studies.trials.task import compares
from antiphon.studies.version_features import intact_features
from antiphon.studies.versions import (
    condition_names,
    every_cell,
    load_version,
    newest_version,
    opened_versions,
)

T = TypeVar("T")


def open_dataset(
    slug: str, cohort: Cohort = PEOPLE, *, with_features: bool = True, progress: Progress = silent
) -> Dataset:
    site = open_site()
    return study_dataset(
        site, find_study(site, slug), cohort=cohort, with_features=with_features, progress=progress
    )


def study_dataset(
    site: Site,
    study: Study,
    *,
    cohort: Cohort = PEOPLE,
    participant_id: int | None = None,
    with_features: bool = True,
    progress: Progress = silent,
) -> Dataset:
    """The included people's answers, or the simulated listeners', or those of one participant of any kind."""
    version = newest_version(site, study)
    design = version.design
    whose = included(study.id, cohort)
    if participant_id is not None:
        whose = (participants.c.id == participant_id) & (participants.c.study_id == study.id)
    counts = select(func.count(participants.c.exclusion), func.count().filter(whose, IS_IMPORTED))
    excluded, imported = site.database.one(counts.where(of_cohort(study.id, cohort)))
    judgements = read_judgements(site, whose & OF_EXCERPTS, design.answers).table
    dropped = sorted(set(judgements.items) - set(version.items))
    items = (*version.items, *dropped)
    earlier = earlier_dimensions(site, study.id)
    asked = _asked(site, version, cohort, earlier)
    conditions, kept_apart = judgements.conditions, {_name(facet, cohort) for facet in earlier}
    if cohort.condition is not None:
        judgements = judgements.across_conditions()
    lack_features = ", and that have no features" if version.features_key and not version.grid else ""
    remarkable = {
        "Answers to an earlier wording are kept apart under": [
            facet.name for facet in judgements.facets if facet.name in kept_apart
        ],
        "Excerpts that were played below the others' level, so as not to clip": version.cut().quieter,
        f"Excerpts that only earlier versions had{lack_features}": dropped,
        "Excerpts that an earlier version cut or levelled differently, and whose answers are pooled": _recut(
            site, version, whose
        ),
    }
    stored = intact_features(site, version, progress) if with_features else None
    features, columns = _features(stored, design, items)
    columns |= {name: columns[each.name] for name, each in asked.items() if each.name in columns}
    planned, tests = named_hypotheses(site, version, whose)
    arms = {name: arm for name, arm in design.arms.items() if cohort.condition in (None, name)}
    return Dataset(
        name=study.slug,
        judgements=judgements.over(items),
        features=features,
        columns=columns,
        features_from_audio=design.features == "audio",
        encoder=stored.encoder if stored else None,
        method=design.method,
        questionnaire=with_conditions(questionnaire_of(site, whose), conditions),
        recipe=version.cut().recipe,
        design=Procedure(
            "random" if design.comparisons == "all" else design.selection,
            design.comparisons,
            design.listening,
            design.random_share,
            excluded,
            imported,
            version.fingerprint,
            aim=design.aim,
            planned=planned,
            tests=tests,
            excerpt_seconds=fmean(each.seconds for each in version.excerpts),
            sound=version.cut().describe() if version.grid else "",
            sure_enough=design.target.certainty if design.target else None,
            steps=tuple(step.name() for arm in arms.values() for step in arm.steps),
            items=tuple(version.items),
            compared_on=tuple(
                Facet(name, condition=condition if cohort.condition is None else "")
                for condition, arm in arms.items()
                if compares(arm)
                for name in arm.dimension_names
            ),
            scales=_by_facet(version, cohort, lambda step, _: step.rated_on()),
            trials=_by_facet(version, cohort, lambda step, arm: step.procedure(arm)),
            aids=_aids(site, version, cohort, whose),
            questions={name: each.question or "" for name, each in asked.items()},
            instructions={name: each.explanation or "" for name, each in asked.items()},
        ),
        cohort=cohort,
        origins=every_cell(site, study) if dropped else version.cells,
        reference=design.reference,
        details=study_details(site, study),
        titles=excerpt_titles(site, study.id),
        notes=tuple(f"{what}: {listing(which)}." for what, which in remarkable.items() if which),
    )


def study_details(site: Site, study: Study) -> pd.DataFrame:
    return typed_details(
        pd.DataFrame.from_dict(excerpt_details(site, study.id), orient="index", dtype=object)
    )


def _name(facet: Facet, cohort: Cohort) -> str:
    return facet.name if cohort.condition is None else facet.dimension


def _by_facet(
    version: Version, cohort: Cohort, of: Callable[[Entry, Design], Mapping[str, T]]
) -> dict[str, T]:
    """What steps say of their own questions."""
    return {
        _name(Facet(name, condition=condition), cohort): said
        for condition, arm in version.design.arms.items()
        if cohort.condition in (None, condition)
        for step in arm.steps
        for name, said in of(step, arm).items()
    }


def _asked(
    site: Site, version: Version, cohort: Cohort, earlier: dict[Facet, tuple[int, str]]
) -> dict[str, Dimension]:
    """By facet, as it was worded for those who answered on it."""
    arms = dict(version.arms)
    for name in set(condition_names(site, study_by_id(site, version.study_id))) - arms.keys():
        opened = (load_version(site, row.id).arms for row in opened_versions(site, version.study_id))
        arms[name] = next((each[name] for each in opened if name in each), version)
    asked = {Facet(each.name, condition=name): each for name in arms for each in arms[name].design.dimensions}
    for facet, (key, own) in earlier.items():
        asked[facet] = load_version(site, key).arms[facet.condition].design.dimension(own)
    return {_name(at, cohort): each for at, each in asked.items() if cohort.condition in (None, at.condition)}


def _answered_before(site: Site, version: Version, whose: ColumnElement[bool]) -> list[Version]:
    others = select(participants.c.version_id).where(
        whose,
        participants.c.n_comparisons + participants.c.n_ratings > 0,
        participants.c.version_id != version.id,
    )
    return [load_version(site, version_id) for version_id in site.database.scalars(others.distinct())]


def _aids(site: Site, version: Version, cohort: Cohort, whose: ColumnElement[bool]) -> dict[str, str]:
    """Only those that held in every version whose answers count."""
    newest, *earlier = (
        _by_facet(each, cohort, lambda step, arm: step.aids(arm))
        for each in (version, *_answered_before(site, version, whose))
    )
    return {
        name: said
        for name, said in newest.items()
        if said and all(each.get(name, said) == said for each in earlier)
    }


def _recut(site: Site, version: Version, whose: ColumnElement[bool]) -> list[str]:
    windows = {each.item: _sound_of(each) for each in version.excerpts}
    heard = (each for earlier in _answered_before(site, version, whose) for each in earlier.excerpts)
    return sorted({each.item for each in heard if windows.get(each.item) not in (None, _sound_of(each))})


def _sound_of(excerpt: Excerpt) -> tuple[float, ...]:
    # A version of a source ends in more silence once a longer one has joined.
    return excerpt.start, 0 if excerpt.system else excerpt.seconds, round(excerpt.gain, 1)


def _features(
    table: StoredFeatures | None, design: Design, items: tuple[str, ...]
) -> tuple[pd.DataFrame | None, dict[str, tuple[str, ...]]]:
    if table is None:
        return None, {}
    frame = pd.DataFrame(table.values, index=pd.Index(table.items, name="item"), columns=table.columns)
    columns = {each.name: tuple(table.columns_for(design, each.name)) for each in design.dimensions}
    return frame.reindex(list(items)), columns


def questionnaire_of(site: Site, whose: ColumnElement[bool]) -> pd.DataFrame | None:
    given: dict[str, dict[str, Any]] = {}
    for row, response in responses(site, whose):
        if response.item is None:
            given.setdefault(row.label, {})[response.name] = response.value
    return pd.DataFrame.from_dict(given, orient="index").rename_axis("participant") if given else None

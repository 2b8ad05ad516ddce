"""The files that webMUSHRA writes: mushra, lms, lss, bs1116 and paired_comparison."""

from dataclasses import replace

import pandas as pd

from antiphon.errors import InputError
from antiphon.formats.cells import name_key
from antiphon.formats.identifiers import PARTICIPANT_COLUMNS
from antiphon.formats.layout import Layout
from antiphon.formats.tables import Table
from antiphon.phrases import listing

_PAIRED = ("choice_reference", "choice_non_reference", "choice_answer")
_OF_A_TRIAL = ("trialid", "rating", "choice", "stimul")
"""How the names of columns begin that are not about the listener."""
_ANSWERS = {"a": "correct", "b": "incorrect", "tie": "undecided", "blank": "unknown"}
_RATED = {
    "rating_stimulus": "rating_score",
    "stimuli": "stimuli_rating",
    "rating_non_reference": "rating_non_reference_score",
}
"""The column of the system, and that of its score."""


def is_from_webmushra(table: Table) -> bool:
    kinds = (_PAIRED, *_RATED.items(), ("stimuli", "session_test_id"))
    return bool(table.find("trial_id")) and any(all(map(table.find, kind)) for kind in kinds)


def as_written_by_webmushra(table: Table, layout: Layout) -> tuple[Table, Layout]:
    trial = table.require("trial_id")
    is_paired = all(map(table.find, _PAIRED))
    table, layout, asked = _paired(table, layout) if is_paired else _rated(table, layout)
    frame, notes = table.frame, table.notes
    # R and pandas add the rows' numbers, under no name.
    details = frame[[c for c in frame.columns if c and not name_key(c).startswith(_OF_A_TRIAL)]]
    questions = frame[[trial, *asked]]
    typed = [c for c in map(table.find, ("name", "email")) if c and _is_own(frame[c], details, questions)]
    naming = filter(None, [*map(table.find, ("session_uuid", *PARTICIPANT_COLUMNS)), *typed])
    who = layout.participant or next((c for c in naming if all(frame[c][frame[asked[0]] != ""])), None)
    if who is None:
        sessions = _sessions(details, questions)
        if 2 * len(set(sessions)) > len(sessions) and len(questions.drop_duplicates()) > 2:
            raise InputError(
                f"{table.name} names no listeners, and its rows are no longer in their order. "
                "Use the file as webMUSHRA wrote it."
            )
        frame, who = frame.assign(participant=sessions), "participant"
        notes = (*notes, "No column tells every listener apart, so the sessions were numbered.")
    table = replace(table, frame=frame, notes=notes)
    if not (training := frame[trial].str.contains("(?i:training|practice)(?<![a-z]training)")).all():
        table = table.without(training, f"{'Choices' if is_paired else 'Ratings'} of training pages")
    # Where each trial has a pair of its own, the stimuli are excerpts and not systems.
    is_source = not is_paired or table.frame.groupby(asked)[trial].nunique().max() > 1
    return table, replace(layout, participant=who, source=layout.source or (trial if is_source else None))


def _paired(table: Table, layout: Layout) -> tuple[Table, Layout, list[str]]:
    """A listener says which of two sounds is the reference. The sides are not saved."""
    a, b, answer = map(table.require, _PAIRED)
    notes = table.notes
    if layout.choice == "auto" and table.frame[answer].str.lower().isin([*_ANSWERS.values(), ""]).all():
        layout = replace(layout, choice=_ANSWERS)
        notes = (
            *notes,
            "Read as webMUSHRA's: the excerpt that was taken for the reference counts as chosen.",
        )
    layout = replace(
        layout, item_a=layout.item_a or a, item_b=layout.item_b or b, chosen=layout.chosen or answer
    )
    return replace(table, frame=table.frame.assign(side=""), notes=notes), layout, [a, b]


def _rated(table: Table, layout: Layout) -> tuple[Table, Layout, list[str]]:
    system, usual = next((column, score) for name, score in _RATED.items() if (column := table.find(name)))
    if not (score := layout.score or table.find(usual)):
        raise InputError(
            f"Name one scale of {table.name} with --score: it has {listing(table.frame.columns, 12)}."
        )
    if not layout.score and (hidden := table.find("rating_reference_score")):
        own, reference = table.numbers([table.require(usual), hidden]).T
        note = "Read as webMUSHRA's BS.1116: each score is the system's grade less the hidden reference's."
        frame = table.frame.assign(
            **{table.require(usual): (own - reference).round(6).astype(str).astype(object)}
        )
        table = Table(table.name, frame, notes=(*table.notes, note))
    return table, replace(layout, system=layout.system or system, score=score), [system]


def _is_own(typed: pd.Series, details: pd.DataFrame, questions: pd.DataFrame) -> bool:
    """Two people may type the same name. It then answers twice, with two ages or as the only name."""
    again = pd.concat([typed, questions], axis=1).duplicated()
    as_another = again & ~pd.concat([details, questions], axis=1).duplicated()
    return not (as_another if typed.nunique() > 1 else again).any()


def _sessions(details: pd.DataFrame, questions: pd.DataFrame) -> list[str]:
    """Sessions follow each other. One ends where the details change, or where a question comes again."""
    names, asked, last, number = [], set[tuple[str, ...]](), None, 0
    for own, question in zip(details.values.tolist(), map(tuple, questions.values), strict=True):
        if own != last or question in asked:
            asked, last, number = set(), own, number + 1
        asked.add(question)
        names.append(f"session{number}")
    return names

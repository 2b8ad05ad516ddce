"""Reading questionnaire answers: a row per participant, or a row per participant and question."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from antiphon.errors import InputError
from antiphon.formats.cells import name_key
from antiphon.formats.identifiers import (
    PARTICIPANT_COLUMNS,
    categories,
    match_names,
    naming_column,
    row_names,
    spelled_alike,
)
from antiphon.formats.platforms import is_from_qualtrics, only_responses
from antiphon.formats.tables import Source, Table, read_table
from antiphon.formats.void_rows import without_previews
from antiphon.phrases import listing, quoted

_QUESTION = ("question", "question_key")
_EXPECTED = (*PARTICIPANT_COLUMNS, *_QUESTION, "questionnaire", "questionnaires")
_RECORDED_BY_QUALTRICS = {
    *("startdate", "enddate", "status", "ipaddress", "progress", "durationinseconds", "finished"),
    *("recordeddate", "recipientlastname", "recipientfirstname", "recipientemail", "locationlatitude"),
    *("locationlongitude", "distributionchannel", "userlanguage"),
}


def read_questionnaire(
    source: Source, participants: Collection[str] = (), notes: list[str] | None = None
) -> pd.DataFrame:
    """A column per question, indexed by participant. A question answered only in numbers is numeric."""
    table = only_responses(read_table(source, expect=_EXPECTED))
    if is_from_qualtrics(table):
        table = _qualtrics_answers(table, participants)
    notes = [] if notes is None else notes
    notes.extend(table.notes)
    who, question = table.find(*PARTICIPANT_COLUMNS), table.find(*_QUESTION)
    answer = table.find("answer", "response", "value")
    if who is not None and question is not None and answer is not None:
        table = _one_row_each(table, who, question, answer, participants)
    id_column, names = row_names(table, (*PARTICIPANT_COLUMNS, "id"), participants)
    if participants and not names.isin(list(participants)).any():
        raise InputError(
            f"{table.name} names none of the participants. It has {listing(names, 3)} in column "
            f"{quoted(id_column)}; the participants are {listing(participants, 3)}."
        )
    answers = {c: _typed(table, c, notes) for c in table.frame.columns if c not in (id_column, "")}
    return pd.DataFrame(answers, index=names.rename("participant"))


def is_asked_in(source: Source | None, name: str | None) -> bool:
    """Whether there is a questionnaire with such a question."""
    if source is None or name is None:
        return False
    table = read_table(source, expect=_EXPECTED)
    question = table.find(*_QUESTION)
    asked = table.frame[question].unique() if question else table.frame.columns
    return name.strip().casefold() in map(str.casefold, asked)


def _qualtrics_answers(table: Table, participants: Collection[str]) -> Table:
    """Without previews, attempts that were given up for another, and what Qualtrics records by itself."""
    table = without_previews(table)
    own = [c for c in table.frame.columns if name_key(c) not in _RECORDED_BY_QUALTRICS]
    codes = table.frame[
        naming_column(replace(table, frame=table.frame[own]), PARTICIPANT_COLUMNS, participants)
    ]
    void = codes == ""
    if finished := table.find("Finished"):
        done = table.flags(finished)
        void |= ~done & (codes.isin(codes[done]) | codes.duplicated(keep="last"))
    table = table.without(void, "Responses without a code, or given up for another,")
    return replace(table, frame=table.frame[own])


def _typed(table: Table, column: str, notes: list[str]) -> object:
    """Numbers, unless the column is mostly words. A stray word among numbers is an error."""
    if table.numeric_share(column) >= 0.75:
        return table.answers([column], notes)[:, 0]
    cells = table.frame[column]
    given = categories(cells)
    if void := [cell for cell in cells[given.isna()].unique() if cell]:
        notes.append(f"{table.name}: {listing(void)} in column {quoted(column)} was read as no answer.")
    return given.to_numpy()


def _one_row_each(table: Table, who: str, question: str, answer: str, known: Collection[str]) -> Table:
    long = pd.DataFrame(
        {
            "who": match_names(list(spelled_alike(table.filled(who), known)), known),
            "question": spelled_alike(table.filled(question)),
            "answer": table.frame[answer],
        }
    )
    each = long.drop_duplicates().groupby(["who", "question"], sort=False)
    wide = each["answer"].agg("; ".join).unstack(fill_value="")
    first_lines = long.drop_duplicates("who").reset_index().set_index("who")["index"]
    wide = wide.drop(columns=who, errors="ignore").reset_index(names=who).set_axis(first_lines[wide.index])
    return Table(table.name, wide.astype(object), table.separator)

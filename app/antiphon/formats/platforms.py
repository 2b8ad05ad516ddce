"""Other tools' results, from MTurk to webMUSHRA: which of their rows count, and which column is which."""

import json
import re
from dataclasses import replace
from itertools import compress
from typing import Any

import pandas as pd

from antiphon.errors import InputError
from antiphon.formats import usual_names
from antiphon.formats.cells import name_key
from antiphon.formats.identifiers import PARTICIPANT_COLUMNS
from antiphon.formats.layout import Layout
from antiphon.formats.tables import Table
from antiphon.formats.webmushra import as_written_by_webmushra, is_from_webmushra
from antiphon.phrases import listing

_TIMESTAMPS = {"timestamp", "zeitstempel", "horodateur", "marcatemporal", "tijdstempel", "タイムスタンプ"}
INPUT, OUTPUT = re.compile(r"(?i)input[.:]"), re.compile(r"(?i)answer\.|output:")


def is_from_qualtrics(table: Table) -> bool:
    return bool(table.find("ResponseId") and table.find("StartDate"))


def is_from_a_form(table: Table) -> bool:
    """Qualtrics, LimeSurvey or Google Forms, which give each respondent a row."""
    is_from_limesurvey = bool(table.find("lastpage") and table.find("submitdate", "date_submitted"))
    return is_from_qualtrics(table) or is_from_limesurvey or name_key(table.frame.columns[0]) in _TIMESTAMPS


def with_respondents(table: Table, layout: Layout) -> tuple[Table, Layout]:
    if not is_from_a_form(table) or layout.participant or table.find(*PARTICIPANT_COLUMNS):
        return table, layout
    if is_from_qualtrics(table):
        return table, replace(layout, participant=table.require("ResponseId"))
    frame = table.frame.assign(participant=[f"row{line}" for line in table.frame.index]).astype(object)
    notes = (*table.notes, "Each row of the form counts as one participant.")
    return replace(table, frame=frame, notes=notes), layout


def only_responses(table: Table) -> Table:
    """Gorilla has a row for every event, and puts `Spreadsheet: ` before the names of a trial's columns."""
    if not table.find("participant_private_id"):
        return table
    if (kind := table.find("Response Type")) and any(table.frame[kind]):
        answered = table.frame[kind] == "response"
        if key := table.find("Key"):  # a questionnaire repeats each answer as its number
            answered &= table.frame[key] != "quantised"
    elif kind := table.find("Zone Type"):  # a slider also reports the values on the way to its last
        answered = table.frame[kind].str.match("response_(?!slider_value)")
    else:
        return table
    own = {c: bare for c in table.frame if not table.find(bare := c.removeprefix("Spreadsheet: "))}
    return replace(table, frame=table.frame.rename(columns=own)).without(~answered, "Gorilla's other events")


def as_written_by_its_tool(table: Table, layout: Layout) -> tuple[Table, Layout]:
    """Fill in what the user left open, where the columns show which tool wrote them."""
    if is_from_webmushra(table):
        return as_written_by_webmushra(table, layout)
    if any(map(INPUT.match, table.frame.columns)) and any(map(OUTPUT.match, table.frame.columns)):
        return _crowd(table, layout)
    if table.find("trial_type") and table.find("response"):
        is_rated = layout.score or layout.system or table.find(*usual_names.SYSTEMS, "slider_start")
        table = table if is_rated and layout.choice == "auto" else _with_listed_pairs_apart(table)
        return _with_space_bar_named(table) if "space" in str(layout.choice).lower() else table, layout
    if table.find("is_A_selected"):
        marked = [c for c, cells in table.frame.items() if cells.str.startswith(usual_names.TEXT_MARK).all()]
        bare = {column: table.frame[column].str.removeprefix(usual_names.TEXT_MARK) for column in marked}
        return replace(table, frame=table.frame.assign(**bare)), layout
    return table, layout


def pressed_key(table: Table) -> str | None:
    """PsychoPy has a column NAME.keys for each keyboard: the one that was used in these rows."""
    used = [c for c in table.frame.columns if c.lower().endswith(".keys") and any(table.frame[c])]
    distinct = {tuple(table.frame[column]): column for column in reversed(used)}  # a loop repeats its own
    return next(iter(distinct.values())) if len(distinct) == 1 else None


def _with_listed_pairs_apart(table: Table) -> Table:
    """A jsPsych plugin that plays two sounds saves them as one list."""
    if (column := table.find("stimuli", "stimulus")) is None or usual_names.twins(table.frame.columns):
        return table
    pairs = table.frame[column].str.extract(r'^\["(?P<item_a>[^"]+)", ?"(?P<item_b>[^"]+)"\]$')
    if pairs.isna().all(axis=None):
        return table
    return replace(table, frame=table.frame.assign(**pairs.fillna("").astype(object)))


def _with_space_bar_named(table: Table) -> Table:
    """jsPsych writes that key as a space, which reads as an empty cell, and no key at all as null."""
    plugin, response = table.require("trial_type"), table.require("response")
    pressed = table.frame[plugin].str.contains("keyboard") & (table.frame[response] == "")
    return replace(
        table, frame=table.frame.assign(**{response: table.frame[response].mask(pressed, "space")})
    )


def _crowd(table: Table, layout: Layout) -> tuple[Table, Layout]:
    """MTurk writes Input.NAME and Answer.NAME, and Toloka INPUT:NAME and OUTPUT:NAME."""
    table = _with_radio_buttons_joined(table)

    def named(prefix: re.Pattern[str]) -> dict[str, str]:
        ours = filter(prefix.match, table.frame.columns)
        return {name_key(prefix.sub("", column).removesuffix(".label")): column for column in ours}

    inputs, outputs = named(INPUT), named(OUTPUT)
    keys = ((name_key(a), name_key(b)) for a, b in usual_names.PAIRS)
    pairs = [(inputs[a], inputs[b]) for a, b in keys if a in inputs and b in inputs]
    pairs = pairs[:1] or usual_names.twins(inputs.values())
    if len(pairs) == 1 and not (layout.item_a or layout.item_b):
        layout = replace(layout, item_a=pairs[0][0], item_b=pairs[0][1])

    def input_of(*names: str) -> str | None:
        return next((inputs[key] for key in map(name_key, names) if key in inputs), None)

    system = layout.system or input_of(*usual_names.SYSTEMS, *usual_names.RATED)
    is_rated = system and not (pairs or layout.item_a or layout.winner or layout.chosen or layout.grade)
    if is_rated:
        source = input_of(*usual_names.SOURCES) or input_of(*usual_names.RATED)
        layout = replace(
            layout, system=system, source=layout.source or (None if source == system else source)
        )
    if not (layout.chosen or layout.grade or layout.score):
        names = usual_names.SCORES if is_rated else ("grade", *usual_names.CHOICES)
        usual = [outputs[key] for key in map(name_key, names) if key in outputs]
        short = [c for c in outputs.values() if not re.search("(?i)comment|feedback", c)]
        option = "--score" if is_rated else "--chosen"
        if not usual and len(short) != 1:
            raise InputError(
                f"{table.name} has the answers {listing(outputs.values(), 12)}. Name one with {option}."
            )
        answer = (usual or short)[0]
        if unread := [c for c in short if c != answer and table.frame[c].nunique() > 1]:
            note = f"The answers are those in {answer!r}, not {listing(unread)}. {option} names another."
            table = replace(table, notes=(*table.notes, note))
        if is_rated:
            layout = replace(layout, score=answer)
        else:
            layout = replace(layout, grade=answer) if "grade" in outputs else replace(layout, chosen=answer)
    return table, replace(layout, dimension=layout.dimension or input_of(*usual_names.DIMENSIONS))


def with_task_answers_spread(table: Table) -> Table:
    """A form of MTurk's crowd elements may come as one cell of JSON."""
    if (column := table.find("Answer.taskAnswers")) is None:
        return table
    forms: list[Any] = []
    for line, cell in table.frame[column].items():
        try:
            [form] = json.loads(cell or "[{}]")
            forms.append({"Answer": dict(form)})
        except (ValueError, TypeError, RecursionError):
            raise table.error(line, f"{column!r} does not hold the answers to one form.") from None
    answers = pd.json_normalize(forms).astype(object).fillna("").map(str).astype(object)
    rest = table.frame.drop(columns=[column, *answers.columns], errors="ignore")
    return replace(table, frame=pd.concat([rest, answers.set_axis(rest.index)], axis=1))


def _with_radio_buttons_joined(table: Table) -> Table:
    """MTurk gives each button a column of true and false: Answer.GROUP.VALUE, or Answer.VALUE.on."""
    frame, groups = table.frame, dict[str, dict[str, str]]()
    for column in frame.columns:
        found = re.fullmatch(r"Answer\.(.+)\.(.+)", column)
        if found and set(frame[column].str.lower().unique()) <= {"true", "false", ""}:
            name, value = found.groups()
            group, value = ("buttons", name) if value in ("on", name) else (name, value)
            groups.setdefault(group, {})[column] = value
    for group, buttons in groups.items():
        if len(buttons) > 1:
            pressed = zip(*map(table.flags, buttons), strict=True)
            values = pd.Series(
                ["/".join(compress(buttons.values(), row)) for row in pressed], frame.index, object
            )
            frame = frame.drop(columns=list(buttons)).assign(**{f"Answer.{group}": values})
    return replace(table, frame=frame)

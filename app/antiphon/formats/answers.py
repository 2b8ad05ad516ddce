"""The pairs and grades in a table: a choice or grade per row, winner and loser, or counts of wins."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from antiphon.arrays import Integers
from antiphon.errors import InputError
from antiphon.formats import usual_names, win_counts
from antiphon.formats.cells import MISSING, NO, YES, name_key, words
from antiphon.formats.choices import BLANK, TIE, A, read_choices
from antiphon.formats.grades import are_seven_points, read_grades
from antiphon.formats.layout import NONE, Columns, Layout
from antiphon.formats.matrices import Matrix, matrix_in
from antiphon.formats.platforms import pressed_key
from antiphon.formats.rival_answers import rival_of, settle
from antiphon.formats.tables import Table
from antiphon.phrases import listing, quoted

Sides = tuple[list[str], list[str]]
"""The columns that name A, and those that name B."""


class Answers(NamedTuple):
    table: Table
    """Only its rows that hold a comparison."""
    rows: pd.DataFrame
    """item_a, item_b, grade (or BLANK) and any score or correct, by line. A count repeats its line."""
    sides_known: bool
    sides: Sides = ([], [])


def holds_pairs(table: Table, layout: Layout) -> bool:
    named = layout.item_a or layout.item_b or layout.winner or layout.loser or layout.chosen or layout.grade
    if named or layout.choice != "auto" or _matrix(table):
        return True
    # Two columns of numbers may be ratings of two systems, and so may A and B where there is also C.
    usual = _sides(table, (None, None), [*usual_names.PAIRS, ("winner", "loser")])
    if usual and not usual_names.has_a_third(usual[1][0], table.frame.columns):
        return True
    firsts = usual[0] if usual else [column for column, _ in usual_names.twins(table.frame.columns)]
    is_answered = table.find(*usual_names.ANSWERS)
    return any(is_answered or table.numeric_share(column) < 1 for column in firsts)


def read_answers(table: Table, layout: Layout, facet: list[str], notes: list[str]) -> Answers:
    """`facet` are the columns that say what the excerpts were compared on."""
    ranked = _sides(table, (layout.winner, layout.loser), [("winner", "loser")])
    if not (ranked or layout.item_a or layout.chosen) and (matrix := _matrix(table)):
        _refuse_scale(table, layout, "counts of wins")
        winner, loser = ("column", "row") if matrix.rows_lose else ("row", "column")
        notes.append(f"Read as a matrix: each cell counts the wins of its {winner} over its {loser}.")
        rows = win_counts.from_matrix(table, *matrix)
        return Answers(table, rows.assign(grade=-rows["grade"]) if matrix.rows_lose else rows, False)
    played = None if layout.winner or layout.loser else _played(table, layout, guess=ranked is None)
    if (sides := played or ranked) is None:
        raise InputError(
            f"{table.name} has the columns {listing(table.frame.columns, 12)}. Comparisons need item_a, "
            "item_b and chosen or grade; or winner and loser; or player1, player2, win1 and win2; "
            "or a matrix of wins whose rows and columns have the same names. Ratings need system and score. "
            "Name other columns with --item-a, --item-b and --chosen, or --winner and --loser."
        )
    a, b = (table.frame[side[0]] for side in sides)
    nothing = [cell for cell in a.unique() if cell.lower() in (*MISSING, "undefined")]
    table = table.without((a == b) & a.isin(nothing), "Rows that name no excerpts")
    if (freq := table.find("Freq")) and layout.count in (None, freq):  # R's table() lists the impossible too
        table = table.without(table.frame[freq].isin(["0", "0.0"]), f"Rows whose {freq!r} is 0")
    pairs = pd.DataFrame({"item_a": table.names(sides[0]), "item_b": table.names(sides[1])})
    if wins := _columns_of_wins(table, layout, played=bool(played)):
        _refuse_scale(table, layout, "counts of wins")
        weight = layout.count or table.find("weight", "weights") or NONE  # `count` or `n` would be the total
        rows = win_counts.from_columns(table, pairs, wins)
        between = table.frame.loc[:, wins[0] : wins[-1]].columns[1:-1]
        likely = [c for c in table.frame if c in between or name_key(c) == "neutral"]
        if unread := [c for c in likely if not usual_names.counts_ties(c) and table.numeric_share(c) == 1]:
            notes.append(f"Column {listing(unread)} was not used. If it counts ties, rename it to 'ties'.")
        return Answers(table, win_counts.repeated(table, rows, weight, [], notes), False, sides)
    if played and (correct := _abx_column(table, layout)):
        _refuse_scale(table, layout, "ABX trials")
        blank = table.frame[correct].str.lower().isin(MISSING)
        return Answers(table, pairs.assign(grade=BLANK * blank, correct=table.flags(correct)), True, sides)
    if not played:
        _refuse_scale(table, layout, "winners and losers")
    column, grades = _grades(table, pairs, sides, layout, notes) if played else ("", np.full(len(pairs), A))
    read = [*facet, *sides[0], *sides[1], *filter(None, [column]), *_mark_ties(table, grades, column, notes)]
    rows = win_counts.repeated(table, pairs.assign(grade=grades), layout.count, read, notes)
    side = table.find("side")  # an export leaves it empty for imported answers that had none
    sides_known = bool(played) and (side is None or all(table.frame[side][grades != TIE]))
    return Answers(table, rows, sides_known, sides)


def _mark_ties(table: Table, grades: Integers, answer: str, notes: list[str]) -> list[str]:
    """Return the columns that marked them. Winners and losers have no column `answer`."""
    if tie := table.find(*usual_names.TIE_FLAGS, *(() if answer else sorted(usual_names.TIE_WORDS))):
        grades[table.flags(tie, also_yes=usual_names.TIE_WORDS).to_numpy()] = TIE
    elif (tie := table.find("result", "outcome")) and tie != answer:
        marks = ("tie", "draw") if answer else usual_names.TIE_WORDS  # `same` may answer something else
        grades[table.frame[tie].str.lower().isin(marks).to_numpy()] = TIE
    used = [tie] if tie else []
    # A column such as `same` may instead describe the pair, if its rows have a choice.
    for column in (each for each in table.frame.columns if usual_names.counts_ties(each, "flag")):
        cells = table.frame[column].str.lower()
        marked = cells.isin(YES).to_numpy()
        if column in (answer, tie) or not marked.any() or not cells.isin(YES | NO | MISSING).all():
            continue
        if "tie" in words(column) or np.isin(grades[marked], (BLANK, TIE)).all():
            grades[marked] = TIE
            used.append(column)
        else:
            notes.append(f"Column {quoted(column)} was not used. If it marks ties, rename it to 'tie'.")
    return used


def _refuse_scale(table: Table, layout: Layout, held: str) -> None:
    if layout.scale is not None:
        raise InputError(f"{table.name} holds {held}, and --scale is for grades or ratings.")


def _abx_column(table: Table, layout: Layout) -> str | None:
    """Beside a column that says what X was, the answer names X and is no preference."""
    is_answered = table.find(*usual_names.ANSWERS) or pressed_key(table)
    if layout.chosen or layout.grade or (is_answered and not table.find("x", "x_is", "system_x", "item_x")):
        return None
    return table.find("correct", "is_correct")


def _matrix(table: Table) -> Matrix | None:
    """Beside the columns `left` and `right`, one that holds those words is a choice, not a matrix's names."""
    columns = list(table.frame.columns)
    if pair := _sides(table, (None, None), usual_names.PAIRS):
        columns = columns[: min(columns.index(side[0]) for side in pair)]
    choices = set(map(name_key, usual_names.CHOICES))
    return matrix_in(table, (c for c in columns[:4] + columns[-1:] if name_key(c) not in choices))


def _columns_of_wins(table: Table, layout: Layout, *, played: bool) -> list[str]:
    """Those that count A's wins and B's, if a row counts more than one outcome."""
    if played:
        perhaps = [] if table.find(*usual_names.ANSWERS) else usual_names.PERHAPS_WINS
        found = (
            None if layout.chosen or layout.grade else _sides(table, (None, None), usual_names.WINS + perhaps)
        )
        return [*found[0], *found[1]] if found else []
    wins, losses = table.find("wins", "count"), table.find("losses")
    return [wins, *filter(None, [losses])] if wins and (losses or table.find("ties", "draws")) else []


def _sides(
    table: Table, named: tuple[Columns | None, Columns | None], usual: list[tuple[str, str]]
) -> Sides | None:
    given = [table.spanning(columns) if columns else None for columns in named]
    for names in usual:
        a, b = (own or [*filter(None, [table.find(name)])] for own, name in zip(given, names, strict=True))
        if a and b:
            return a, b
    return None


def _played(table: Table, layout: Layout, *, guess: bool) -> Sides | None:
    sides = _sides(table, (layout.item_a, layout.item_b), usual_names.PAIRS)
    if layout.item_a or layout.item_b or not (sides or guess):
        return sides
    tallies = {"win", "wins", "winner", "votes", "count", "n"}
    twins = usual_names.twins(c for c in table.frame.columns if tallies.isdisjoint(words(c)))
    if sides:
        # Many pairs of an excerpt with itself, which other columns tell apart: those are part of the name.
        (a,), (b,) = sides
        alike = table.frame[(table.frame[a] == table.frame[b]) & (table.frame[a] != "")]
        apart = [pair for pair in twins if (alike[pair[0]] != alike[pair[1]]).all()]
        twins = [(a, b), *(apart if len(alike) > len(table.frame) / 10 else [])]
    if len(twins) > 1:
        firsts, seconds = ("+".join(side) for side in zip(*twins[:2], strict=True))
        raise InputError(
            f"{table.name} has several pairs of columns: {listing(map(' and '.join, twins), 4)}. "
            "Name the excerpts' with --item-a and --item-b. If it takes two to name an excerpt, join them: "
            f"--item-a {firsts} --item-b {seconds}."
        )
    return ([twins[0][0]], [twins[0][1]]) if twins else None


def _grades(
    table: Table, pairs: pd.DataFrame, sides: Sides, layout: Layout, notes: list[str]
) -> tuple[str, Integers]:
    """The column of answers, and each row's grade."""
    if layout.grade or layout.scale is not None:
        column = table.require(layout.grade or layout.chosen or table.find(*usual_names.GRADES) or "grade")
        return column, read_grades(table, column, layout.scale, notes)
    usual = table.find(*usual_names.A_CHOSEN, *usual_names.CHOICES) or pressed_key(table)
    chosen = table.require(layout.chosen) if layout.chosen else usual
    graded = None if layout.chosen else table.find(*usual_names.GRADES)
    if chosen and graded and name_key(graded) != "grade":  # its sign may run either way
        notes.append(_unused_grades(graded))
        graded = None
    is_vague = chosen != table.find("chosen", "choice", "winner", *usual_names.A_CHOSEN)
    if graded and is_vague and table.numeric_share(graded) == 1 and are_seven_points(table.numbers([graded])):
        chosen = None  # a `label` or `response` beside the grades is not the answer
    if chosen is None and graded:
        if name_key(graded) != "grade":
            notes.append(f"A positive {graded!r} favours {sides[1][0]!r}. If not, add --scale 3..-3.")
        return graded, read_grades(table, graded, None, notes)
    if chosen is None:
        raise InputError(
            f"{table.name} has no column 'chosen' or 'grade'. Name the one that holds the answer with "
            f"--chosen or --grade: it has {listing(table.frame.columns, 12)}. If columns count the "
            "answers, name them win1, win2 and ties."
        )
    choice = (
        "10" if layout.choice == "auto" and chosen == table.find(*usual_names.A_CHOSEN) else layout.choice
    )
    choices = read_choices(table, chosen, pairs, titles := (sides[0][0], sides[1][0]), choice)
    if not layout.chosen and (rival := rival_of(table, chosen, choices, pairs, titles)):
        is_given = name_key(chosen) == "response" or table.frame[chosen].eq(pairs["item_a"]).any()
        settle(table, chosen, rival, notes, is_vague=is_vague and not is_given)
    return chosen, _strengthened(table, choices, chosen, graded, notes) if graded else choices


def _strengthened(table: Table, choices: Integers, chosen: str, graded: str, notes: list[str]) -> Integers:
    """The grades that stand beside the choices, as in an export, if they say the same."""
    if table.numeric_share(graded) == 1:
        values = table.numbers([graded])[:, 0]
        differ = (choices != BLANK) & ~np.isnan(values) & (np.sign(values) != choices)
        if not differ.any() and are_seven_points(np.append(values, -1)):
            return np.where(np.isnan(values), choices, values).astype(np.intp)
        if are_seven_points(values):
            raise table.error(
                table.frame.index[differ.argmax()],
                f"{quoted(chosen)} and {quoted(graded)} disagree, if a positive grade favours B. "
                "Name the one to use with --chosen, or with --grade and --scale.",
            )
    notes.append(_unused_grades(graded))
    return choices


def _unused_grades(column: str) -> str:
    return f"Column {quoted(column)} was not used. If it holds the answers, give its --scale."

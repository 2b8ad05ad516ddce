"""Finding the column that names excerpts or participants, and matching its names to known ones."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from urllib.parse import unquote

import pandas as pd

from antiphon.audio.source import excerpt_ids
from antiphon.errors import InputError
from antiphon.formats.audio_sources import AUDIO_ENDINGS
from antiphon.formats.cells import FAILED_FORMULA, NO_VALUE, name_key
from antiphon.formats.tables import Table
from antiphon.phrases import quoted

ITEM_COLUMNS = (
    *("item", "item_id", "excerpt", "excerpt_id", "file", "file_name", "path", "id", "song_id", "track_id"),
    *("stimulus", "clip", "sound", "song", "track", "audio", "condition", "name"),
)
PARTICIPANT_COLUMNS = (
    *("participant", "participant_id", "observer", "subject", "subject_id", "listener", "listener_id"),
    *("rater", "rater_id", "annotator", "annotator_id", "judge", "assessor", "respondent", "worker_id"),
    *("user", "user_id", "prolific_pid", "pid", "subj", "worker", "assignment_worker_id", "performer"),
    *("subject_nr", "run_id", "participant_private_id", "prolific_id", "evaluator"),
    *(f"{who}_{mark}" for who in ("participant", "subject") for mark in ("number", "no", "code")),
)
_ROW_NUMBERS = {
    *("", "id", "no", "nr", "n", "number", "row", "index", "idx", "x", "v1", "level0"),
    # As survey tools count their responses.
    *("recordid", "responseid", "respondentid", "submissionid", "entryid", "antwortid", "case", "lfdn"),
}
_NUMBERED_DETAILS = {"track", "condition"}
"""An excerpt's place on its album, or its group, as likely as its id."""
_WHOLE_NUMBER = re.compile(r"0*(0|[1-9]\d*)([.,]0+)?")
_AS_FLOAT = re.compile(r"(?<![^_])(\d+)\.0(?![^_])")
"""As pandas writes 32 in a column that has an empty cell, also within a joined id."""
_AUDIO_ENDING = re.compile(f"({'|'.join(map(re.escape, AUDIO_ENDINGS))})$", re.IGNORECASE)


def _audio_path(name: str) -> str | None:
    """The path in a name that is an audio file's, or an address of one."""
    path = name[1:-1] if name.startswith("'") and name.endswith("'") else name  # as openSMILE quotes it
    if path.startswith(("http://", "https://")):
        path = unquote(path.partition("?")[0])
    return path.replace("\\", "/") if _AUDIO_ENDING.search(path) else None


def as_ids(names: Sequence[str]) -> list[str]:
    """The ids that audio files of these names would get. Any other name is left as it is."""
    paths = {name: path for name in names if (path := _audio_path(name))}
    ids = dict(zip(paths, excerpt_ids(list(paths.values())), strict=True))
    return [ids.get(name, name) for name in names]


def _parts(name: str) -> tuple[str, ...]:
    """Folders and id, without what differs from file to file: an audio ending, case, and 007 or 7.0 for 7."""
    path = _audio_path(name)
    plain = unicodedata.normalize("NFKC", _AUDIO_ENDING.sub("", path) if path else name).casefold()
    return tuple(whole[1] if (whole := _WHOLE_NUMBER.fullmatch(part)) else part for part in plain.split("/"))


def id_key(name: str) -> str:
    """What two spellings of an id share. A file's folders do not count."""
    return _parts(name)[-1] if _audio_path(name) else "/".join(_parts(name))


def _spelling(name: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")
    return _AS_FLOAT.sub(r"\1", plain)


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """For each name that differs from a commoner one only in case or spacing, that commoner one."""
    spellings = defaultdict(list)
    for name in sorted(counts, key=lambda name: (-counts[name], name != _spelling(name), name)):
        spellings[_spelling(name)].append(name)
    return {name: names[0] for names in spellings.values() for name in names[1:]}


def spelled_alike(names: pd.Series, distinct: Collection[str] = ()) -> pd.Series:
    """Each name in its commonest spelling, but for those that are known to be `distinct`."""
    usual = usual_spellings(names.value_counts().to_dict())
    return names.replace({name: other for name, other in usual.items() if not {name, other} <= {*distinct}})


def categories(cells: pd.Series) -> pd.Series:
    """Words as values to group by: spelt alike, and None for a dash, NA or a spreadsheet's error."""
    given = set(cells.unique())
    void = {cell for cell in given if cell.lower() in NO_VALUE or FAILED_FORMULA.fullmatch(cell)}
    # Beside + a dash is a level, and beside nothing but x or yes it means no.
    if len(given - void) == 1 or any(re.fullmatch(r"\++|--+|\+/-", cell) for cell in given):
        void -= {"-", "–"}
    return spelled_alike(cells).astype(object).where(~cells.isin(void), None)


def match_names(names: Sequence[str], known: Collection[str]) -> list[str]:
    """Give each name its known spelling, where it differs only by folders, ending, case or leading zeros."""
    exact = set(known)
    by_ending = defaultdict(list)
    for other in exact.difference(names):
        for ending in _endings(other):
            by_ending[ending].append(other)

    def match(name: str, own_id: str) -> str:
        if name in exact:
            return name
        fitting = next(filter(None, map(by_ending.get, _endings(name))), [])
        return fitting[0] if len(fitting) == 1 else own_id

    return list(map(match, names, as_ids(names)))


def _endings(name: str) -> list[tuple[str, ...]]:
    """What a name may stand for, the longest first: a/b/c.wav for a/b/c, b/c or c."""
    parts = _parts(name)
    return [parts[start:] for start in range(len(parts) if _audio_path(name) else 1)]


def naming_column(table: Table, likely: Sequence[str], known: Collection[str]) -> str:
    """The column that names the rows. Of the likely columns the best match wins, unless it numbers them."""
    titled = [column for name in likely if (column := table.find(name)) is not None]
    wanted = set(known)

    @cache
    def matches(column: str) -> int:
        return len(wanted.intersection(match_names(list(table.frame[column]), wanted)))

    column = str(max([*titled, table.frame.columns[0]], key=matches))
    if not wanted:
        return column
    enough = 0.8 * min(len(wanted), len(table.frame))
    if not matches(column):
        worded = [title for title in table.frame.columns if table.numeric_share(title) < 1]
        numbered = [] if titled else [c for c in _serial_columns(table, column) if matches(c) >= enough]
        return str(max([column, *worded, *numbered], key=matches))
    if name_key(column) not in _ROW_NUMBERS or not table.frame[column].str.isdecimal().all():
        return column
    # Where ids are numbers, the numbers of the rows match them too, in whatever order the rows stand.
    serial = _serial_columns(table, column)
    rivals = [c for c in titled if c in serial and 2 * matches(c) > matches(column)]
    if rivals and not (column and name_key(rivals[0]) in _NUMBERED_DETAILS):
        return rivals[0]
    is_of_people = likely[0] in PARTICIPANT_COLUMNS
    if column not in titled or (is_of_people and table.frame[column].map(int).is_monotonic_increasing):
        rivals += [c for c in serial if matches(c) >= enough]
    if rivals:
        raise InputError(
            f"{table.name}: {quoted(column) if column else 'the first column'} and {quoted(rivals[0])} could "
            f"each hold the ids. Name the right one {likely[0]!r}."
        )
    return column


def _serial_columns(table: Table, besides: str) -> list[str]:
    """Those whose first cells are whole numbers that hardly repeat, and are not the same as `besides`."""
    top = table.frame.head(200)
    return [
        str(column)
        for column, cells in top.items()
        if all(map(_WHOLE_NUMBER.fullmatch, filter(None, cells)))
        and cells.nunique() > 0.8 * len(top)
        and not cells.equals(top[besides])
    ]


def row_names(table: Table, likely: Sequence[str], known: Collection[str]) -> tuple[str, pd.Index]:
    """The column that names each row once, and those names."""
    column, wanted = naming_column(table, likely, known), set(known)
    names = pd.Index(match_names(list(table.filled(column)), wanted), dtype=object)
    usual = {_spelling(name): name for name in wanted}  # WALTZ beside a known waltz is not another excerpt
    keys = names.map(lambda name: name if name in wanted else usual.get(_spelling(name), name))
    if keys.has_duplicates:
        name = keys[keys.duplicated()][0]
        first, second = table.frame.index[keys == name][:2]
        raise table.error(
            second, f"{quoted(name)} in column {quoted(column)} already has a row, on line {first}."
        )
    return column, names

"""What tables of ratings and of frame features share: their files, excerpts and times."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.arrays import Floats
from antiphon.errors import InputError
from antiphon.formats.identifiers import as_ids, spelled_alike
from antiphon.formats.tables import Table
from antiphon.phrases import listing, quoted

ITEM = ("item", "song_id", "song", "music_id", "excerpt", "track_id", "track", "clip", "piece", "file")
_MILLISECONDS = ("time_ms", "ms", "milliseconds")
TIME = ("time_s", "frameTime", "seconds", "time_sec", "time_seconds", *_MILLISECONDS, "time", "t")
TABLE_ENDINGS = (".csv", ".tsv", ".xlsx")


def table_files(path: Path) -> list[Path]:
    """`path` itself, or the tables anywhere in that folder."""
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in TABLE_ENDINGS and not file.name.startswith((".", "~$"))
    ]
    if not files:
        raise InputError(f"{path} holds no CSV, TSV or xlsx files.")
    return files


def item_ids(table: Table, column: str) -> pd.Series:
    """A column of excerpts' ids, which may be written in any letter case, or as their audio files' names."""
    codes, cells = pd.factorize(table.filled(column))
    return spelled_alike(pd.Series(np.array(as_ids(list(cells)), object)[codes], table.frame.index, object))


def seconds(table: Table) -> Floats:
    column, start = table.find(*TIME), table.find("start")
    if column is None and start and table.holds_durations(start):
        passed = pd.to_timedelta(table.frame[start], errors="coerce").dt.total_seconds()
        return seconds(replace(table, frame=passed.astype(str).astype(object).to_frame(TIME[0])))
    if column is None:
        raise InputError(
            f"{table.name} has no column of times. Name it time_s, time_ms or frameTime. "
            f"It has {listing(table.frame.columns, 8)}."
        )
    table.filled(column)
    times = table.numbers([column])[:, 0] / (1000 if column == table.find(*_MILLISECONDS) else 1)
    if (wrong := ~((times >= 0) & (times <= limits.AUDIO_SECONDS))).any():
        line = table.frame.index[np.argmax(wrong)]
        raise table.error(
            line,
            f"{quoted(table.frame[column][line])} is not a time from 0 to {limits.AUDIO_SECONDS:,} s. "
            "If the times are milliseconds, name the column time_ms.",
        )
    return times

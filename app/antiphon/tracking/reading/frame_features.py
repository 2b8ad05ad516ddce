"""Frame features: openSMILE's files, one a song, or a long table of many songs."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.arrays import Floats
from antiphon.audio.source import excerpt_ids
from antiphon.errors import InputError, LimitError
from antiphon.formats.cells import name_key
from antiphon.formats.tables import Table, read_table
from antiphon.phrases import listing, quoted
from antiphon.progress import Progress, silent
from antiphon.tracking.frames import FRAME_SECONDS
from antiphon.tracking.reading.song_tables import ITEM, TIME, item_ids, seconds, table_files

_BOOKKEEPING = {"", "name", "frameindex", "framelength", "class"}
# One table may hold both features and ratings, and a tracker must not be handed its own answers.
_RATINGS = ("arousal", "valence")


def read_frames(
    path: Path, *, ratings: Collection[str] = (), notes: list[str] | None = None, progress: Progress = silent
) -> tuple[tuple[str, ...], dict[str, Floats]]:
    """The features' names, and each song's (frames, features) at 2 Hz from time 0.

    Columns named after one of the dimensions in `ratings` are left out.
    """
    files = table_files(path)
    columns: list[str] = []
    songs: dict[str, Floats] = {}
    cells, seen = 0, set[str]()
    own_ids = excerpt_ids([file.as_posix() for file in files])
    for done, (file, own_id) in enumerate(zip(files, own_ids, strict=True), 1):
        table = read_table(file, expect=(*ITEM, *TIME))
        if notes is not None:
            notes.extend(table.notes)
        item, times = table.find(*ITEM), seconds(table)
        own = _feature_columns(table, {item, table.find(*TIME)}, {*_RATINGS, *ratings})
        columns = columns or own
        if odd := sorted(set(own) ^ set(columns)):
            raise InputError(f"{file.name} and {files[0].name} have different features: {listing(odd)}.")
        values = table.numbers(columns)
        ids = item_ids(table, item) if item else pd.Series(own_id, index=table.frame.index)
        if (again := pd.DataFrame({"id": ids, "time": times}).duplicated()).any():
            advice = (
                "Letter case does not part songs." if item else "If there are several, add an item column."
            )
            raise table.error(again.idxmax(), f"this song already has a frame at this time. {advice}")
        for name, rows in ids.groupby(ids).indices.items():
            if name.casefold() in seen:
                raise InputError(f"{file.name} has frames of {quoted(name)}, and so has an earlier file.")
            seen.add(name.casefold())
            cells += (times[rows].max() / FRAME_SECONDS + 1) * max(len(columns), 150)
            if cells > 150 * limits.TRACK_FRAMES:
                raise LimitError(f"{path.name} is over the limit of {limits.TRACK_FRAMES:,} frames.")
            songs[name] = _at_two_hertz(times[rows], values[rows])
        progress("Reading frame features", done, len(files))
    return tuple(columns), dict(sorted(songs.items()))


def _feature_columns(table: Table, taken: set[str | None], ratings: set[str]) -> list[str]:
    unwanted = _BOOKKEEPING | {name_key(name) + end for name in ratings for end in ("", "mean", "std", "sd")}
    columns = [
        column
        for column in table.frame.columns
        if column not in taken and name_key(column) not in unwanted and table.numeric_share(column) != 0
    ]
    if not columns:
        raise InputError(f"{table.name} has no column of features.")
    return columns


def _at_two_hertz(times: Floats, values: Floats) -> Floats:
    """Faster frames are averaged and slower ones held. Before the first, the song's mean stands in."""
    # The margin is for times such as 0.999, which are meant as the next half second.
    frames = pd.DataFrame(values).groupby(np.floor(times / FRAME_SECONDS + 0.005).astype(int)).mean()
    whole = frames.reindex(range(frames.index[-1] + 1), method="ffill").to_numpy(copy=True)
    whole[: frames.index[0]] = frames.mean()
    result: Floats = whole
    return result

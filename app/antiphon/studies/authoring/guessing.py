"""Guessing how a set of files names its systems, and which is the reference."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from antiphon.errors import InputError
from antiphon.judgements.patterns import FROM_DETAILS, PATTERNS
from antiphon.studies.authoring.cell_reading import Details, Names, read_cells, sharing
from antiphon.studies.authoring.grid_faults import faults
from antiphon.studies.design.grid import Grid

_REFERENCE = re.compile(r"(?i)ref|reference|natural|original|clean|gt|ground[-_ ]?truth|recording")


def likely_grids(names: Names, details: Details) -> Iterator[tuple[str, Grid]]:
    """The usual patterns under which the files look like a test of systems, and do not merely fit."""
    seen: list[list[tuple[str, str]]] = []
    has_namesakes = len({name.rpartition("/")[2] for name in names.values()}) < len(names)
    for pattern in PATTERNS:
        if has_namesakes and "/" not in pattern and pattern != FROM_DETAILS:
            continue  # two files would share a cell, and trying every split of the names is slow
        with suppress(InputError):
            cells, unfit = read_cells(pattern, names, details, None, {})
            if unfit or any(faults(cells, names, None, {})):
                continue
            grid, shared = Grid.of(cells.values()), sharing(cells)
            is_new = shared not in seen
            seen.append(shared)
            # Any one folder of music is a single source, and a reference among the sources means a swap.
            has_sources = len(grid.sources) > 1 and not likely_reference(grid.sources)
            is_full = 2 * len(cells) > grid.index.size and len(grid.groups) == 1
            if pattern == FROM_DETAILS or (
                is_new and is_full and (has_sources or likely_reference(grid.systems))
            ):
                yield pattern, grid


def likely_reference(systems: Collection[str]) -> str | None:
    return next(filter(_REFERENCE.fullmatch, systems), None)

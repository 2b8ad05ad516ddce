"""Arranging files as a study of systems, or refusing them."""

from collections.abc import Collection, Mapping

from antiphon.errors import InputError
from antiphon.judgements.origins import Origin
from antiphon.judgements.patterns import FROM_DETAILS
from antiphon.phrases import some_of
from antiphon.studies.authoring.cell_reading import Cells, Details, Names, read_cells
from antiphon.studies.authoring.grid_faults import faults
from antiphon.studies.authoring.guessing import likely_grids
from antiphon.studies.design.grid import ANCHORS
from antiphon.studies.design.schema import Design


def arrange(
    systems: str,
    names: Names,
    details: Details,
    reference: str | None,
    heard: Mapping[str, Origin],
    apart: Collection[str] = (),
) -> Cells:
    """`heard` holds the excerpts that participants have been given, which must stay what they were.

    A source whose files are all `apart` is never compared, so it needs no other version.
    """
    cells, unfit = read_cells(systems, names, details, reference, heard, apart)
    is_misread = not heard and (unfit or len(set(cells.values())) < len(cells))
    advice = "".join(
        f' "{pattern}" would fit, with the systems {some_of(grid.systems, 3)}.'
        for pattern, grid in (likely_grids(names, details) if is_misread else ())
        if reference in (None, *grid.systems)
    )
    if unfit and systems == FROM_DETAILS:
        raise InputError(
            f"systems: the details give no system or no source for {some_of(unfit)}. Add a table with "
            f"the columns file, system and source.{advice}"
        )
    if unfit:
        raise InputError(
            f"systems: the pattern {systems} does not fit {some_of(unfit)}. "
            f"Rename or remove what does not belong, or change the pattern.{advice}"
        )
    compared = {cell.source for item, cell in cells.items() if item not in apart}
    for fault in faults(
        {item: cell for item, cell in cells.items() if cell.source in compared}, names, reference, heard
    ):
        raise InputError(f"{fault}{advice}") if advice else fault
    return cells


def with_anchors(cells: Cells, design: Design) -> Cells:
    """The files, and an anchor of each source for which the steps want one and no file is one."""
    sources = [cell.source for cell in cells.values() if cell.system == design.reference]
    wanted = {Origin(ANCHORS[hertz], source) for hertz in design.anchors for source in sources}
    return cells | {"/".join(cell): cell for cell in sorted(wanted.difference(cells.values()))}

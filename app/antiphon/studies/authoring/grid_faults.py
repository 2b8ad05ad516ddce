"""What keeps a set of files from being a study of systems, or makes it a doubtful one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from antiphon import limits
from antiphon.errors import InputError, LimitError
from antiphon.judgements.origins import Origin
from antiphon.phrases import some_of
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.options import suggest


def faults(
    cells: Mapping[str, Origin], names: Mapping[str, str], reference: str | None, heard: Mapping[str, Origin]
) -> Iterator[InputError]:
    """What keeps these files from being a study, the likeliest cause first."""
    first_in: dict[Origin, str] = {}
    systems_of = defaultdict(set)
    for item, cell in cells.items():
        systems_of[cell.source].add(cell.system)
        if (other := first_in.setdefault(cell, item)) != item:
            yield InputError(
                f"systems: the files {names[other]} and {names[item]} are both the system “{cell.system}” "
                f"and the source “{cell.source}”. Remove one, or change how systems are named."
            )
        if (was := heard.get(item, cell)) != cell:
            yield InputError(
                f"systems: participants have heard {names[item]} as the system “{was.system}” and the source "
                f"“{was.source}”, and it must stay that. Clone the study to arrange it otherwise."
            )
    systems = sorted({cell.system for cell in cells.values()})
    if len(systems) < 2:
        found = f"every file is of the system “{systems[0]}”" if systems else "there are no files"
        yield InputError(f"systems: {found}. A study of systems needs at least two.")
    if len(systems) > limits.SYSTEMS:
        yield LimitError(
            f"systems: {len(systems):,} are more than the limit of {limits.SYSTEMS}. "
            "Are systems and sources the wrong way round?"
        )
    if reference is not None and reference not in systems:
        swapped = "That is a source: are systems and sources the wrong way round?"
        hint = swapped if reference in systems_of else suggest(reference, systems)
        yield InputError(f"reference: there is no system “{reference}”. {hint}")
    if alone := [names[item] for item, cell in cells.items() if len(systems_of[cell.source]) == 1]:
        yield InputError(
            f"systems: no other system has the source of {some_of(alone)}, so there is nothing to compare. "
            "Versions of a source need the same name. Rename them, or give each file's system and source in "
            "the details and set systems to details. If it has no other versions, add them or remove it."
        )
    if reference is not None and (
        lacking := [name for name, has in systems_of.items() if reference not in has]
    ):
        yield InputError(
            f"reference: “{reference}” has no version of {some_of(lacking)}. Add it, or remove that source."
        )


def groups_notice(grid: Grid) -> str | None:
    """Such a study may be meant, so it can open."""
    if len(groups := grid.proper.groups) == 1:
        return None
    return (
        f"The systems fall into {len(groups)} groups that share no source, so they never meet: "
        f"{some_of((f'({some_of(each, 3)})' for each in groups), 3)}. Check how systems are named, or give "
        "the groups a source in common."
    )

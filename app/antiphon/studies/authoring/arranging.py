"""Finding each file's system and source, and refusing a set of files that makes no study of systems."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from antiphon import limits
from antiphon.errors import InputError, LimitError
from antiphon.formats.audio_sources import without_ending
from antiphon.judgements.origins import Origin
from antiphon.judgements.patterns import FROM_DETAILS, PATTERNS, Pattern
from antiphon.phrases import some_of
from antiphon.studies.authoring.affixes import without_affixes
from antiphon.studies.design.grid import ANCHORS, Grid
from antiphon.studies.design.options import plain_name, suggest
from antiphon.studies.design.schema import Design

Cells = dict[str, Origin]
"""By the excerpt's id."""
Names = Mapping[str, str]
"""Each file's path, by the excerpt's id."""
Details = Mapping[str, Mapping[str, str]]
_WRAPPER = re.compile(r"(?i)(wav|wave|audio|sample|clip|file|out|output|result)s?|data|test|eval|inference")
_REFERENCE = re.compile(r"(?i)ref|reference|natural|original|clean|gt|ground[-_ ]?truth|recording")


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


def likely_grids(names: Names, details: Details) -> Iterator[tuple[str, Grid]]:
    """The usual patterns under which the files look like a test of systems, and do not merely fit."""
    seen: list[list[tuple[str, str]]] = []
    for pattern in PATTERNS:
        with suppress(InputError):
            cells, unfit = read_cells(pattern, names, details, None, {})
            if unfit or any(faults(cells, names, None, {})):
                continue
            grid, is_new = Grid.of(cells.values()), _groups(cells) not in seen
            seen.append(_groups(cells))
            # Any one folder of music is a single source, and a reference among the sources means a swap.
            has_sources = len(grid.sources) > 1 and not likely_reference(grid.sources)
            is_full = 2 * len(cells) > grid.index.size and len(grid.groups) == 1
            if pattern == FROM_DETAILS or (
                is_new and is_full and (has_sources or likely_reference(grid.systems))
            ):
                yield pattern, grid


def likely_reference(systems: Collection[str]) -> str | None:
    return next(filter(_REFERENCE.fullmatch, systems), None)


def groups_notice(grid: Grid) -> str | None:
    """Such a study may be meant, so it can open."""
    if len(groups := grid.proper.groups) == 1:
        return None
    return (
        f"The systems fall into {len(groups)} groups that share no source, so they never meet: "
        f"{some_of((f'({some_of(each, 3)})' for each in groups), 3)}. Check how systems are named, or give "
        "the groups a source in common."
    )


def with_anchors(cells: Cells, design: Design) -> Cells:
    """The files, and an anchor of each source for which the steps want one and no file is one."""
    sources = [cell.source for cell in cells.values() if cell.system == design.reference]
    wanted = {Origin(ANCHORS[hertz], source) for hertz in design.anchors for source in sources}
    return cells | {"/".join(cell): cell for cell in sorted(wanted.difference(cells.values()))}


def read_cells(
    systems: str,
    names: Names,
    details: Details,
    reference: str | None,
    heard: Mapping[str, Origin],
    apart: Collection[str] = (),
) -> tuple[Cells, list[str]]:
    """The files that fit, and the paths of those that do not."""
    if systems == FROM_DETAILS:
        ways = {item: _stated(details.get(item, {})) for item in names}
    else:
        pattern = Pattern(systems)
        paths = {item: without_ending(name) for item, name in names.items()}
        if systems.startswith("{system}/") and pattern.depth == 2:
            paths = _unwrapped(paths, {reference, *(cell.system for cell in heard.values())})
        if systems.startswith("{system}/{system}/"):
            paths = _deepened(paths, pattern.depth, {cell.system for cell in heard.values()})
        ways = {item: pattern.readings(path) for item, path in paths.items()}
    fitting = {
        item: [heard[item]] if heard.get(item) in each else each for item, each in ways.items() if each
    }
    cells = _one_reading(fitting, names, reference)
    if systems.endswith("/{source}"):
        cells |= without_affixes({item: cell for item, cell in cells.items() if item not in apart}, heard)
    return cells, [names[item] for item in ways if item not in fitting]


def sources_of(design: Design, names: Names, details: Details) -> dict[str, str]:
    """Each file's source, as far as that can be told."""
    if design.systems:
        with suppress(InputError):
            cells, _ = read_cells(design.systems, names, details, design.reference, {}, design.set_apart)
            return {item: cell.source for item, cell in cells.items()}
    return {}


def faults(
    cells: Cells, names: Names, reference: str | None, heard: Mapping[str, Origin]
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
            "Versions of a source need the same name. Add the others, or remove it."
        )
    if reference is not None and (
        lacking := [name for name, has in systems_of.items() if reference not in has]
    ):
        yield InputError(
            f"reference: “{reference}” has no version of {some_of(lacking)}. Add it, or remove that source."
        )


def _unwrapped(paths: Names, systems: Collection[str | None]) -> dict[str, str]:
    """ours/wavs/001 is ours/001, if ours holds nothing else and no system is known as wavs."""
    inside = defaultdict(set)
    for path in map(PurePosixPath, paths.values()):
        for each in (path, *path.parents[:-1]):
            inside[each.parent].add(each.name)

    def unwrapped(path: PurePosixPath) -> str:
        at = path.parent
        while at.parent.name and len(inside[at.parent]) == 1 and _is_wrapper(at.name, systems):
            at = at.parent
        return str(at / path.name)

    return {item: unwrapped(PurePosixPath(path)) for item, path in paths.items()}


def _deepened(paths: Names, depth: int, heard: Collection[str]) -> dict[str, str]:
    """Beside all/opus/6k/001, all/ref/001 is of the system ref, which has no variants."""
    split = {item: path.split("/") for item, path in paths.items()}
    outer = {tuple(parts[:-depth]) for parts in split.values()}

    def deepened(parts: list[str]) -> str:
        above, own = tuple(parts[: 1 - depth]), parts[1 - depth :]
        is_known = own[0] in heard and "/".join(parts[-depth:][:2]) not in heard
        return "/".join(
            [own[0], *own] if len(own) == depth - 1 and (not above or above in outer or is_known) else parts
        )

    return {item: deepened(parts) for item, parts in split.items()}


def _is_wrapper(folder: str, systems: Collection[str | None]) -> bool:
    return bool(_WRAPPER.fullmatch(folder)) and folder not in systems


def _stated(details: Mapping[str, str]) -> list[Origin]:
    columns = {plain_name(column): text.strip() for column, text in details.items()}
    cell = Origin(columns.get("system", ""), columns.get("source", ""))
    return [cell] if all(cell) else []


def _one_reading(ways: Mapping[str, list[Origin]], names: Names, reference: str | None) -> Cells:
    """Where names can be split in several places, the split that makes a grid. Two that do are refused."""
    most = max(map(len, ways.values()), default=1)
    # At the nth place from the left or from the right, or where the most files agree on both names.
    splits = [
        {item: each[::way][min(place, len(each) - 1)] for item, each in ways.items()}
        for place in range(most)
        for way in ((1, -1) if most > 1 else (1,))
    ]
    if len(splits) == 1:
        return splits[0]
    systems, sources = (Counter(cell[part] for each in ways.values() for cell in each) for part in (0, 1))
    splits.append(
        {
            item: max(each, key=lambda cell: systems[cell.system] * sources[cell.source])
            for item, each in ways.items()
        }
    )
    sound = [split for split in splits if next(faults(split, names, reference, {}), None) is None]
    if not sound:
        return min(splits, key=_size)
    complete = [split for split in sound if _size(split) == len(split)]
    chosen, *others = sorted(complete or sound, key=lambda split: sum(len(c.system) for c in split.values()))
    for other in others:
        # A word that every file has may go either way: the same files still meet.
        if _groups(other) != _groups(chosen):
            item = next(item for item in chosen if chosen[item] != other[item])
            either = " or ".join(
                f"the system “{each[item].system}” and the source “{each[item].source}”"
                for each in (chosen, other)
            )
            raise InputError(
                f"systems: the file {names[item]} could be {either}. Name the reference, write into the "
                "pattern the words that every name has, or put each system in a folder of its own."
            )
    return chosen


def _size(cells: Cells) -> int:
    """Of the grid, with its gaps."""
    return len({cell.system for cell in cells.values()}) * len({cell.source for cell in cells.values()})


def _groups(cells: Cells) -> list[tuple[str, str]]:
    """Which files share a system and which a source, whatever those are called."""
    systems: dict[str, str] = {}
    sources: dict[str, str] = {}
    return [
        (systems.setdefault(cell.system, item), sources.setdefault(cell.source, item))
        for item, cell in cells.items()
    ]

"""Reading each file's system and source from its path or its details."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath

from antiphon.errors import InputError
from antiphon.formats.audio_sources import without_ending
from antiphon.judgements.origins import Origin
from antiphon.judgements.patterns import FROM_DETAILS, Pattern
from antiphon.studies.authoring.affixes import without_affixes
from antiphon.studies.authoring.grid_faults import faults
from antiphon.studies.design.options import plain_name
from antiphon.studies.design.schema import Design

Cells = dict[str, Origin]
"""By the excerpt's id."""
Names = Mapping[str, str]
"""Each file's path, by the excerpt's id."""
Details = Mapping[str, Mapping[str, str]]
_WRAPPER = re.compile(r"(?i)(wav|wave|audio|sample|clip|file|out|output|result)s?|data|test|eval|inference")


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
        readings = cache(pattern.readings)
        ways = {item: readings(pattern.tail(path)) for item, path in paths.items()}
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


def _unwrapped(paths: Names, systems: Collection[str | None]) -> dict[str, str]:
    """ours/wavs/001 is ours/001, if ours holds nothing else and no system is known as wavs."""
    folders = {path.rpartition("/")[0] for path in paths.values()}
    if not any(_is_wrapper(folder.rpartition("/")[2], systems) for folder in folders):
        return dict(paths)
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
        if sharing(other) != sharing(chosen):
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


def sharing(cells: Cells) -> list[tuple[str, str]]:
    """Which files share a system and which a source, whatever those are called."""
    systems: dict[str, str] = {}
    sources: dict[str, str] = {}
    return [
        (systems.setdefault(cell.system, item), sources.setdefault(cell.source, item))
        for item, cell in cells.items()
    ]

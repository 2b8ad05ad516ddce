"""Leaving out what a system adds to the names of all its files, as in 001_generated."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from os.path import commonprefix

from antiphon.judgements.origins import Origin

_BREAK = re.compile(r"[-_. ]+")
_Renaming = dict[str, str]


def without_affixes(cells: Mapping[str, Origin], heard: Mapping[str, Origin]) -> dict[str, Origin]:
    """Each system loses as little as makes its sources meet the others', or those that were heard."""
    names = defaultdict(list)
    for cell in cells.values():
        names[cell.system].append(cell.source)
    ways = {system: _shortenings(system, own) for system, own in names.items()}
    wanted = {cell.source for cell in heard.values()} or _shared_names(ways.values())
    chosen = {system: max(own, key=lambda way: _overlap(way, wanted)) for system, own in ways.items()}

    def shortened(item: str, cell: Origin) -> Origin:
        # A file that joins may lack the affix that its system's others lost.
        if (was := heard.get(item)) and was.system == cell.system and was.source in cell.source:
            return was
        return Origin(cell.system, chosen[cell.system][cell.source])

    return {item: shortened(item, cell) for item, cell in cells.items()}


def _shortenings(system: str, names: list[str]) -> list[_Renaming]:
    """From the least, which changes nothing. Only whole words go."""
    head, tail = (commonprefix([name[::way] for name in names])[::way] for way in (1, -1))  # noqa: RUF071
    # A number in front, as in p225_001, tells sources apart, unless it is the system's own.
    starts = [
        at.end() for at in _BREAK.finditer(head) if not re.search(r"\d", head[: at.end()].replace(system, ""))
    ]
    ends = [len(tail) - at.start() for at in _BREAK.finditer(tail)]
    cuts = sorted(((start, end) for start in (0, *starts) for end in (0, *ends)), key=sum)
    shortest = min(map(len, names))
    return [
        {name: name[start : len(name) - end] for name in names}
        for start, end in cuts
        if start + end < shortest
    ]


def _shared_names(systems: Collection[list[_Renaming]]) -> set[str]:
    """The fullest system's, shortened only if more systems then have most of them: a few meet by chance."""
    fullest: list[_Renaming] = max(
        systems, key=lambda ways: (len(ways[0]), -sum(map(len, ways[0]))), default=[{}]
    )
    return max(
        (set(way.values()) for way in fullest if len(way) > 1 or way is fullest[0]),
        key=lambda names: sum(any(2 * _overlap(way, names) > len(names) for way in ways) for ways in systems),
    )


def _overlap(way: _Renaming, names: set[str]) -> int:
    return len(names.intersection(way.values()))

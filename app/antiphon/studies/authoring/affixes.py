"""Leaving out the words that mark a system's output, as in 001_generated."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from antiphon.judgements.origins import Origin
from antiphon.studies.design.grid import Grid

# Any other word may tell sources apart, as vocals and drums do, and a wrong pairing would go unseen.
_MARKS = (
    *("generated", "gen", "synth", "synthesized", "synthesised", "pred", "predicted", "out", "output"),
    *("recon", "reconstructed", "decoded", "enhanced", "converted", "e2e", "gt", "ref"),
)


def without_affixes(cells: Mapping[str, Origin], heard: Mapping[str, Origin]) -> dict[str, Origin]:
    """Files that were heard keep their sources. The others lose marks unless all systems meet as written."""
    kept = {
        item: was
        for item, cell in cells.items()
        if (was := heard.get(item)) and was.system == cell.system and was.source in cell.source
    }
    found = {**cells, **kept}
    is_alone = 1 in Counter(cell.source for cell in found.values()).values()
    if not found or (not is_alone and _groups(found) == 1):
        return found
    as_written = dict(found)
    new: dict[str, dict[str, str]] = defaultdict(dict)
    for item, cell in cells.items():
        if item not in kept:
            new[cell.system][item] = cell.source
    known = {cell.source for cell in heard.values()}
    new = {system: sources for system, sources in new.items() if known.isdisjoint(sources.values())}
    for system, sources in new.items():
        found |= _unmarked(_MARKS, system, sources)
    versions = Counter(cell.source for cell in found.values())
    for system, sources in new.items():
        # A name that other systems' files have too is the source's, as in vocals/s_vocals.
        if not system.isdecimal() and all(versions[found[item].source] == 1 for item in sources):
            found |= _unmarked([*_MARKS, system], system, sources)
    return found if is_alone or _groups(found) < _groups(as_written) else as_written


def _groups(cells: Mapping[str, Origin]) -> int:
    return len(Grid.of(cells.values()).groups)


def _unmarked(marks: Sequence[str], system: str, names: dict[str, str]) -> dict[str, Origin]:
    """A mark goes only if all these names begin with it, or all end with it."""
    for word in map(re.escape, marks):
        for place in (rf"(?<![^/]){word}[-_. ]+(?=[^/]+$)", rf"(?<=[^/])[-_. ]+{word}$"):
            mark = re.compile(place, re.IGNORECASE)
            if all(map(mark.search, names.values())):
                return _unmarked(marks, system, {item: mark.sub("", name) for item, name in names.items()})
    return {item: Origin(system, name) for item, name in names.items()}

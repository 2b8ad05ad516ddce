"""The excerpts of a study of systems, by system and source."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from antiphon.arrays import Integers
from antiphon.engine.ladder.cells import Cells
from antiphon.judgements.origins import LOW_ANCHOR, MID_ANCHOR, Origin

ANCHORS = {3500: LOW_ANCHOR, 7000: MID_ANCHOR}
"""The systems that are made by low-passing the reference, by their cut-off in Hz."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Systems and sources are numbered by name, so their numbers may differ between versions."""

    systems: tuple[str, ...]
    sources: tuple[str, ...]
    system_of: Integers
    source_of: Integers
    """The number of each excerpt's source."""
    index: Integers
    """The excerpt at [system, source], or -1 for a gap."""
    reference: int | None
    """The number of a system that has every source that is compared."""
    anchors: dict[int, int]
    """The number of each system that was made from the reference, by its cut-off."""
    apart: tuple[int, ...] = ()
    """The excerpts that are named for training, gold or traps."""
    traps: tuple[int, ...] = ()
    """Those of them that say what to answer, and so are no version of their source."""

    @classmethod
    def of(cls, cells: Iterable[Origin], reference: str | None = None, anchors: Iterable[int] = ()) -> "Grid":
        by_system, by_source = zip(*cells, strict=True)
        systems, system_of = np.unique(np.array(by_system, object), return_inverse=True)
        sources, source_of = np.unique(np.array(by_source, object), return_inverse=True)
        index = np.full((len(systems), len(sources)), -1)
        index[system_of, source_of] = np.arange(len(system_of))
        names = tuple(systems)
        made = {hertz: names.index(ANCHORS[hertz]) for hertz in anchors if ANCHORS[hertz] in names}
        known = names.index(reference) if reference in names else None
        return cls(names, tuple(sources), system_of, source_of, index, known, made)

    @cached_property
    def under_test(self) -> Integers:
        """`index`, with gaps for traps, and for the systems and sources that are only there as checks."""
        dealt, anchors = (self.index >= 0) & ~np.isin(self.index, self.apart), list(self.anchors.values())
        systems = dealt.any(axis=1) | (np.arange(len(dealt)) == self.reference)
        sources = np.delete(dealt, anchors, axis=0).any(axis=0)
        kept = np.outer(systems, sources) & ~np.isin(self.index, self.traps)
        return np.where(kept, self.index, -1) if self.apart and kept.any() else self.index

    @cached_property
    def proper(self) -> "Grid":
        """What is under test, as a grid of its own for counting and showing."""
        return Grid.of(Origin(self.systems[a], self.sources[b]) for a, b in np.argwhere(self.under_test >= 0))

    @cached_property
    def tested(self) -> list[int]:
        """The systems that meet another. Anchors are left out."""
        has = self.under_test >= 0
        meets = has[:, has.sum(axis=0) > 1].any(axis=1)
        return [each for each in np.flatnonzero(meets).tolist() if each not in self.anchors.values()]

    @cached_property
    def comparable(self) -> Cells:
        """What a compare step may pair."""
        return Cells(self.under_test[self.tested], len(self.system_of))

    @cached_property
    def groups(self) -> list[list[str]]:
        """The systems that shared sources link, the largest group first."""
        if (self.index >= 0).all(axis=1).any():
            return [list(self.systems)]
        from antiphon.judgements.table import connected_groups  # which loads pandas

        n = len(self.systems)
        group = connected_groups(n + len(self.sources), self.system_of, n + self.source_of)[:n]
        return [[self.systems[each] for each in np.flatnonzero(group == one)] for one in np.unique(group)]

    def versions_of(self, source: int) -> Integers:
        """The excerpts of one source."""
        column = self.index[:, source]
        return column[column >= 0]

    def reference_of(self, excerpt: int) -> int | None:
        """The reference's version of this excerpt's source. A clip that stands apart is its own."""
        if self.reference is None:
            return None
        found = int(self.index[self.reference, self.source_of[excerpt]])
        return excerpt if found < 0 else found

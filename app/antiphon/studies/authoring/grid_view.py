"""A library as systems by sources: the patterns that fit its paths, its gaps, and taking one up."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from antiphon.errors import InputError
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.studies.authoring.cell_reading import Cells, read_cells
from antiphon.studies.authoring.copies import noted_copies
from antiphon.studies.authoring.drafts import edit_draft, revision_of
from antiphon.studies.authoring.grid_faults import groups_notice
from antiphon.studies.authoring.guessing import likely_grids, likely_reference
from antiphon.studies.authoring.library import library_size
from antiphon.studies.authoring.material import Material, Original, material_of
from antiphon.studies.design.dimensions import BUILT_IN
from antiphon.studies.design.grid import Grid
from antiphon.studies.study_file import as_given, parse_design

_MOST_SOURCES_SHOWN = 40
_MOST_SEARCHED = 2000  # a larger library of music is not searched for systems


@dataclass(frozen=True)
class Offer:
    pattern: str
    grid: Grid
    reference: str | None

    @property
    def plausibility(self) -> tuple[bool, bool]:
        """Either way round the files make a grid. But sources tend to be numbered, and systems named."""
        return self.reference is not None, _stems(self.grid.systems) > _stems(self.grid.sources)


@dataclass(frozen=True)
class GridView:
    grid: Grid | None
    """Of the files that fit, less a folder of trapping clips."""
    problem: str | None
    offer: Offer | None
    """Another way to read the paths, if it looks better than the study's."""

    @property
    def shown_sources(self) -> list[int]:
        """Those with gaps are never left out for complete ones."""
        gaps = [(column < 0).any() for column in self.grid.index.T] if self.grid else []
        return sorted(sorted(range(len(gaps)), key=lambda source: not gaps[source])[:_MOST_SOURCES_SHOWN])


def grid_view(site: Site, study: Study) -> GridView:
    if not study.draft.get("systems"):
        searched = study.state == "draft" and library_size(site, study.id) <= _MOST_SEARCHED
        return GridView(None, None, _best_offer(_with_copies(site, study)) if searched else None)
    material = material_of(site, study)
    design, cells, problem = material.design, _fitting(material), None
    try:
        if material.originals:
            material.check_grid()
    except InputError as error:
        cause = re.sub(r"^(systems|reference): ", "", str(error))
        problem = cause[0].upper() + cause[1:]
    grid = design.grid_of(cells).proper if cells else None
    problem = problem or (groups_notice(grid) if grid else None)
    offer = None if material.heard else _best_offer(material)
    # A stray file stops one reading and not its mirror image, which is no better for that.
    if offer and grid and (not problem or offer.grid.systems == grid.sources):
        named = design.reference if design.reference in grid.systems else likely_reference(grid.systems)
        own = Offer(design.systems or "", grid, named)
        offer = offer if offer.plausibility > own.plausibility else None
    elif offer and offer.pattern == design.systems and offer.reference in (None, design.reference):
        offer = None
    return GridView(grid, problem, offer)


def use_systems(site: Site, study: Study, pattern: str | None, reference: str | None) -> list[str]:
    """Set how the draft's systems are named, or that it has none. Return notes on what else has changed."""
    material = material_of(site, study)
    was, notes = material.design, []
    settings = as_given(was)
    settings.update(systems=pattern or None, reference=(pattern and reference) or None)
    if not settings["reference"]:
        settings.pop("levelling", None)
    if pattern and not was.systems:
        for key in ("features", "delivery"):
            settings.pop(key, None)
        settings.get("excerpt", {}).pop("seconds", None)
        notes.append("Files of up to 30 s are now played whole, and the study uses no audio features.")
        if not settings.get("conditions") and set(was.dimension_names) <= set(BUILT_IN):
            del settings["dimensions"]
            notes.append("Listeners are asked which sounds better. The Design page changes that.")
    edit_draft(site, study.id, parse_design(settings, "The design"), revision_of(study))
    return notes


def _with_copies(site: Site, study: Study) -> Material:
    material = material_of(site, study)
    with site.database.read() as connection:
        copies = [
            Original(each.item, each.file_name, each.sha256, None)
            for each in noted_copies(connection, study.id)
        ]
    return replace(material, originals=[*material.originals, *copies])


def _names(material: Material) -> Mapping[str, str]:
    return {each.item: each.file_name for each in material.originals}


def _fitting(material: Material) -> Cells:
    with suppress(InputError):
        return material.cells
    design, heard = material.design, material.heard.cells if material.heard else {}
    with suppress(InputError):
        return read_cells(
            design.systems or "",
            _names(material),
            material.details,
            design.reference,
            heard,
            design.set_apart,
        )[0]
    return {}


def _best_offer(material: Material) -> Offer | None:
    own = material.design.systems
    return max(_offers(material), key=lambda offer: (offer.plausibility, offer.pattern == own), default=None)


def _offers(material: Material) -> Iterator[Offer]:
    for pattern, grid in likely_grids(_names(material), material.details):
        whole = [name for name, row in zip(grid.systems, grid.index, strict=True) if (row >= 0).all()]
        named = material.design.reference
        yield Offer(pattern, grid, named if named in whole else likely_reference(whole))


def _stems(names: Collection[str]) -> float:
    """The share of the names that differ in more than their numbers."""
    return len({re.sub(r"\d+", "", name) for name in names}) / len(names) if len(names) > 1 else 0.0

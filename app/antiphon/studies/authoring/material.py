"""What a version is made from: a design, the files of its library, and what people have heard."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property

from sqlalchemy import select

from antiphon import __version__
from antiphon.audio.recipe import Loudness
from antiphon.errors import InputError
from antiphon.phrases import some_of
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.storage.tables import originals
from antiphon.storage.tokens import json_hash
from antiphon.studies.authoring.arranging import arrange, with_anchors
from antiphon.studies.authoring.cell_reading import Cells, Details
from antiphon.studies.design.entry import Length
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import ExcerptSet, Version, cut_name
from antiphon.studies.study_file import parse_design
from antiphon.studies.versions import last_heard, load_version


@dataclass(frozen=True)
class Original:
    """A file of a study's library."""

    item: str
    file_name: str
    sha256: str
    start_s: float | None


@dataclass(frozen=True)
class Material:
    """All that a version is made from. `own_features` is the store key of the study's own table."""

    design: Design
    originals: Sequence[Original]
    own_features: str | None
    heard: Version | None = None
    """The newest version that somebody has begun."""
    details: Details = field(default_factory=dict)

    @cached_property
    def cells(self) -> Cells:
        """Each file's system and source. Raise InputError if they make no study of systems."""
        if not self.design.systems:
            return {}
        names = {each.item: each.file_name for each in self.originals}
        heard = self.heard.cells if self.heard else {}
        apart = self.design.set_apart
        cells = arrange(self.design.systems, names, self.details, self.design.reference, heard, apart)
        played = {heard.get(each.item): each.original for each in self.heard.excerpts} if self.heard else {}
        if other := [e.file_name for e in self.originals if played.get(cells[e.item], e.sha256) != e.sha256]:
            raise InputError(
                f"Participants heard other audio as the system and source of {some_of(other)}, and answers "
                "would mix. Give the new audio a system name of its own."
            )
        return cells

    def grid(self) -> Grid | None:
        cells = with_anchors(self.cells, self.design)
        return self.design.grid_of(cells) if cells else None

    def check_grid(self) -> None:
        if grid := self.grid():
            for step in self.design.resolved().every_step:
                step.check_grid(grid)
                step.check_details(self.cells, self.frozen_details)

    @cached_property
    def frozen_details(self) -> dict[str, dict[str, str]]:
        """The details that a version keeps."""
        filled = {
            item: {name: text for name, text in each.items() if text} for item, each in self.details.items()
        }
        return {item: each for item, each in filled.items() if each} if self.design.systems else {}

    @property
    def starts(self) -> dict[str, float]:
        moved = {each.item: each.start_s for each in self.originals if each.start_s is not None}
        return self.design.excerpt.starts | moved

    def resolved_design(self) -> Design:
        """Read back as a server will read it, since a version that cannot be loaded must never be stored."""
        return parse_design(self.design.resolved().model_dump(mode="json"))

    def held_level(self, length: Length) -> tuple[Loudness, float] | None:
        """The level at which people have heard these excerpts, unless the design now asks for another."""
        if self.heard is None or self.heard.design.loudness != self.design.loudness:
            return None
        main = self.heard.cut() if length == self.design.excerpt.seconds else None
        cut = self.heard.cuts.get(cut_name(length), main)
        return cut.level if cut else None

    def has_level_of(self, cut: ExcerptSet, length: Length) -> bool:
        return self.held_level(length) in (None, cut.level)

    def source_hash(self) -> str:
        settings = self.design.resolved().hashed
        made_from = [settings, [asdict(each) for each in self.originals], self.own_features, __version__]
        return json_hash([*made_from, details] if (details := self.frozen_details) else made_from)


def material_of(site: Site, study: Study) -> Material:
    wanted = select(originals.c.item, originals.c.file_name, originals.c.sha256, originals.c.start_s)
    library = site.database.rows(Original, wanted.filter_by(study_id=study.id))
    library.sort(key=lambda each: each.item)
    design = continued(site, study, parse_design(study.draft))
    described = select(originals.c.item, originals.c.details).filter_by(study_id=study.id)
    details = dict(site.database.all(described)) if design.systems else {}
    return Material(design, library, study.own_features, last_heard(site, study.id), details)


def continued(site: Site, study: Study | None, design: Design) -> Design:
    """The design, with the groups of features that the study has had by default."""
    if study is None or study.version_id is None:
        return design
    return design.keeping_features_of(load_version(site, study.version_id).design)

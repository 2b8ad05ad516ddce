"""What a trial of systems may offer beside its clips: a text and the reference."""

from collections import defaultdict
from collections.abc import Mapping
from operator import not_

from pydantic import Field

from antiphon.errors import InputError
from antiphon.judgements.origins import Origin
from antiphon.studies.design.entry import Entry
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.options import plain_name, suggest
from antiphon.studies.design.schema import Design
from antiphon.studies.step_kit.context import Context

_NAMING = ("system", "source", "file", "item")


class Captioned(Entry):
    show_text: str | None = Field(
        None,
        exclude_if=not_,
        min_length=1,
        description="In a study of systems, a column of the details to show, such as a transcript.",
    )

    def text(self, context: Context, index: int) -> str | None:
        """That of the excerpt's source, so it is the same whichever system is playing."""
        if not self.show_text:
            return None
        grid, excerpts = grid_of(context), context.version.excerpts
        texts = (self._text_in(excerpts[each].details) for each in grid.versions_of(grid.source_of[index]))
        return next(filter(None, texts), None)

    def check_design(self, design: Design) -> None:
        super().check_design(design)
        if self.show_text and not design.systems:
            raise ValueError("show_text needs a study of systems.")
        if plain_name(self.show_text or "") in _NAMING:
            raise ValueError(f"show_text: “{self.show_text}” would tell participants what they are hearing.")

    def check_details(self, cells: Mapping[str, Origin], details: Mapping[str, Mapping[str, str]]) -> None:
        if not self.show_text:
            return
        where, texts = f"steps: {self.name()}: show_text:", defaultdict(set)
        for item, cell in cells.items():
            if text := self._text_in(details.get(item, {})):
                texts[cell.source].add(text)
        if not texts:
            columns = sorted({column for each in details.values() for column in each})
            hint = suggest(self.show_text, columns) if columns else "Add a table of details."
            raise InputError(f"{where} the details have no text under “{self.show_text}”. {hint}")
        for source in (source for source, found in texts.items() if len(found) > 1):
            raise InputError(
                f"{where} “{self.show_text}” differs between the systems of “{source}”, so it would give "
                "them away. Give each source one text."
            )

    def _text_in(self, details: Mapping[str, str]) -> str:
        wanted = plain_name(self.show_text or "")
        return next((text.strip() for column, text in details.items() if plain_name(column) == wanted), "")


class Aided(Captioned):
    offer_reference: bool = Field(
        False, exclude_if=not_, description="In a study of systems, play the reference first."
    )

    @property
    def plays_reference(self) -> bool:
        return self.offer_reference

    def reference_for(self, context: Context, index: int) -> int | None:
        return grid_of(context).reference_of(index) if self.plays_reference else None

    def reference_urls(self, context: Context, indices: list[int]) -> list[str]:
        """Where the references of these excerpts are heard, each once."""
        found = dict.fromkeys(self.reference_for(context, index) for index in indices)
        return [context.clip_url(index, slot="reference") for index in found if index is not None]

    def check_design(self, design: Design) -> None:
        super().check_design(design)
        if self.plays_reference:
            require_reference(design)


def grid_of(context: Context) -> Grid:
    """For a step whose `check_design` asks for systems."""
    assert context.version.grid
    return context.version.grid


def require_reference(design: Design) -> None:
    if not design.reference:
        raise ValueError("it plays the reference, so the study needs `systems` and `reference`.")


def require_pairs(kind: str, grid: Grid) -> None:
    if not grid.comparable.pairs.any():
        raise InputError(f"steps: {kind}: no two systems are left beside anchors, training, gold and traps.")


def systems_named(kind: str, named: list[str] | None, grid: Grid) -> list[int]:
    """The numbers of these systems, or of all that are tested."""
    for name in named or []:
        if name not in grid.systems:
            raise InputError(f"steps: {kind}: there is no system “{name}”. {suggest(name, grid.systems)}")
        if name not in grid.proper.systems:
            raise InputError(
                f"steps: {kind}: every file of “{name}” is named for training, gold or traps. "
                "A system that is tested too goes under `gold_systems`."
            )
    return [each for each in grid.tested if not named or grid.systems[each] in named]

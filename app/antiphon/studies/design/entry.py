"""What a design asks of each entry in its list of steps."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from pydantic import ConfigDict

from antiphon.judgements.origins import Origin
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.options import Options
from antiphon.studies.design.recruiters import Outcome
from antiphon.studies.design.wording import Wording

if TYPE_CHECKING:
    from antiphon.studies.design.schema import Design

Length = float | Literal["whole"]
Lengths = Mapping[str, float]
"""The seconds of each excerpt, by its id."""


class Entry(Options):
    """One entry in a study's list of steps. Its fields are its options in the study file."""

    model_config = ConfigDict(title="Step")
    ends_sitting: ClassVar[bool] = False
    plays_pairs: ClassVar[bool] = False

    @classmethod
    def name(cls) -> str:
        return cls.__name__.removesuffix("Step").lower()

    def seconds(self, design: "Design", lengths: Lengths) -> float:
        """Estimate how long this entry takes."""
        return 20.0

    def seconds_among(self, design: "Design", lengths: Lengths, grid: Grid) -> float:
        """The same in a study of systems."""
        return self.seconds(design, lengths)

    def among_systems(self) -> Self:
        """This entry with the defaults that suit a study of systems."""
        return self

    def cut(self) -> Length | None:
        """The length of excerpts that this entry plays, if not the study's."""
        return None

    def anchors(self) -> tuple[int, ...]:
        """The cut-offs, among `grid.ANCHORS`, of the low-passed references that this entry plays."""
        return ()

    def set_apart(self) -> set[str]:
        """The ids that this entry plays only as training or a check. They need no other version."""
        return set()

    def trapping_clips(self) -> set[str]:
        """Those of them that say what to answer. No entry may play them as anything else."""
        return set()

    def wordings(self, design: "Design") -> Mapping[str, Wording]:
        """This entry's own questions, by their answers' names. Versions pool only what is worded alike."""
        return {}

    def rated_on(self) -> Mapping[str, tuple[float, float]]:
        """The scales on which this entry has single excerpts rated: by name, the least and greatest value."""
        return {}

    def procedure(self, design: "Design") -> Mapping[str, str]:
        """For a methods paragraph, how this entry's own questions were put, by their answers' names."""
        return {}

    def aids(self, design: "Design") -> Mapping[str, str]:
        """The same for what its comparisons offered besides the pair, by dimension."""
        return {}

    def early_outcomes(self) -> list[Outcome]:
        """Those with which this entry may end a run."""
        return []

    def check_design(self, design: "Design") -> None:
        """Raise ValueError if this entry does not fit the rest of the study."""

    def check_excerpts(self, items: tuple[str, ...]) -> None:
        """Raise InputError if this entry names excerpts that the study lacks."""

    def check_grid(self, grid: Grid) -> None:
        """Raise InputError if this entry does not suit the systems, anchors included."""

    def check_details(self, cells: Mapping[str, Origin], details: Mapping[str, Mapping[str, str]]) -> None:
        """Raise InputError if this entry does not suit the excerpts of a study of systems, or their text."""

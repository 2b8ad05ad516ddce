"""The argument and options with which every analysis names its data: a file, or a study."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from antiphon.cli.outputs import refuse_to_overwrite
from antiphon.cli.terminal import remark
from antiphon.cli.values import option_group
from antiphon.errors import InputError, LostFileError, NotFoundError
from antiphon.judgements.facets import Cohort
from antiphon.progress import Progress, silent

if TYPE_CHECKING:
    from antiphon.analysis.dataset import Dataset


PretrainedModel = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Also embed the audio: a model's name on Hugging Face, or its folder."),
]


def _column(holding: str, *names: str) -> Any:
    return typer.Option(*names, metavar="COLUMN", help=f"The column of {holding}.")


@dataclass(frozen=True)
class DataSource:
    comparisons: Annotated[
        str,
        typer.Argument(metavar="COMPARISONS", help="A CSV or xlsx file of answers, or a study's slug."),
    ]
    features: Annotated[
        Path | None,
        typer.Option(metavar="ITEMS", help="A table of features, or a folder or zip of the audio."),
    ] = None
    model: PretrainedModel = None
    questionnaire: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of participants' questionnaire answers.")
    ] = None
    dimension: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Use only this dimension. May be repeated.")
    ] = None
    simulated: Annotated[
        bool, typer.Option("--simulated", help="Use a study's simulated listeners instead of its people.")
    ] = False
    random_pairs: Annotated[
        bool, typer.Option("--random-pairs", help="Trust that pairs from elsewhere were drawn at random.")
    ] = False
    split: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="Analyse apart each value of this column, or questionnaire answer."
        ),
    ] = None
    choice: Annotated[
        str,
        typer.Option(
            metavar="READING",
            help="How the choice is written: id, ab, 12, 10 (1 is A), 01 (0 is A), "
            "or your own values, as in a=f,b=j,tie=space.",
        ),
    ] = "auto"
    scale: Annotated[
        str | None,
        typer.Option(
            metavar="A..B",
            help="The grade that favours A most and the one that favours B most; "
            "or the worst rating and the best.",
        ),
    ] = None
    participant_column: Annotated[str | None, _column("participants")] = None
    dimension_column: Annotated[str | None, _column("dimensions")] = None
    item_a: Annotated[str | None, _column("the first excerpt, or several: codec1+bitrate1")] = None
    item_b: Annotated[str | None, _column("the second excerpt")] = None
    chosen: Annotated[str | None, _column("choices")] = None
    grade: Annotated[str | None, _column("grades")] = None
    count: Annotated[str | None, _column("how often each answer was given, or none")] = None
    winner: Annotated[str | None, _column("winners")] = None
    loser: Annotated[str | None, _column("losers")] = None
    system: Annotated[str | None, _column("the system that was rated, or a pattern: {system}/{source}")] = (
        None
    )
    source_column: Annotated[str | None, _column("the source that systems rendered, or none", "--source")] = (
        None
    )
    score: Annotated[str | None, _column("ratings, or several with one system each: A,B,C")] = None
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet that holds the answers.")] = (
        None
    )
    match_case: Annotated[
        bool, typer.Option("--match-case", help="Keep names apart that differ only in letter case.")
    ] = False

    def load(self, progress: Progress = silent, *, with_features: bool = True) -> "Dataset":
        """Read the data, and tell the user what a reader must know about it."""
        from antiphon.formats.questionnaire import is_asked_in
        from antiphon.workflows.load import load_dataset

        by_answer = not self._is_file or is_asked_in(self.questionnaire, self.split)
        source = replace(self, split=None) if by_answer else self
        dataset = load_dataset(
            source._comparisons(with_features and self.features is None, progress),
            self.features,
            model=self.model,
            questionnaire=self.questionnaire,
            dimensions=self.dimension or (),
            random_pairs=self.random_pairs,
            split=self.split if by_answer else None,
            progress=progress,
        )
        remark(*dataset.notes)
        if dataset.cohort.simulated:
            remark("These answers come from simulated listeners.")
        return dataset

    def refuse_to_overwrite(self, *outputs: Path | None, also: Path | None = None) -> None:
        """Stop if a result would be written over one of the inputs."""
        refuse_to_overwrite((Path(self.comparisons), self.features, self.questionnaire, also), *outputs)

    @property
    def _is_file(self) -> bool:
        path = Path(self.comparisons).expanduser()
        return bool((path.exists() and not path.is_dir()) or path.suffix or path.name != self.comparisons)

    def _comparisons(self, with_features: bool, progress: Progress) -> "Dataset":
        from antiphon.formats.comparisons import read_comparisons
        from antiphon.formats.layout import Layout

        options: dict[str, Any] = {each.name: getattr(self, each.name, None) for each in fields(Layout)}
        options |= {"participant": self.participant_column, "dimension": self.dimension_column}
        options["source"] = self.source_column
        layout = Layout(**options)
        path = Path(self.comparisons).expanduser()
        if path.suffix.lower() in (".yaml", ".yml"):
            raise InputError(
                f"{path} is a study file. Make the study with `antiphon study create`, and give its slug."
            )
        if self._is_file:
            if self.simulated:
                raise InputError("--simulated goes with a study, not with a file.")
            return read_comparisons(path, layout)
        from antiphon.studies.collected.dataset import open_dataset

        try:
            dataset = open_dataset(
                self.comparisons,
                Cohort(simulated=self.simulated),
                with_features=with_features,
                progress=progress,
            )
        except LostFileError:
            raise
        except NotFoundError:
            if path.is_dir():
                raise InputError(f"{path} is a folder. Name a file of comparisons, or a study.") from None
            raise NotFoundError(f"There is no file or study named {self.comparisons!r}.") from None
        if layout != Layout():
            raise InputError("Options that say how to read a file do not go with a study.")
        if (
            not (dataset.judgements or self.simulated)
            and open_dataset(dataset.name, Cohort(simulated=True), with_features=False).judgements
        ):
            remark(f"To analyse the simulated listeners of “{dataset.name}”, add --simulated.")
        return dataset


takes_source = option_group("source", DataSource)

"""The parts of a page of results. All their text is plain."""

import math
from dataclasses import dataclass

import pandas as pd

from antiphon.analysis.figures.base import Chart


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    note: bool = False


@dataclass(frozen=True)
class DataTable:
    frame: pd.DataFrame
    caption: str = ""


Block = Heading | Paragraph | DataTable | Chart


def cell_text(value: object) -> str:
    """A table's value as a page shows it, not yet escaped."""
    if value is None or value is pd.NA or (isinstance(value, float) and math.isnan(value)):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
    return str(value)

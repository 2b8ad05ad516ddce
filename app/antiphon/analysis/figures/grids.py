"""A value for each pair of excerpts, as a heat map."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from antiphon.analysis.figures.base import PALETTE, faded, new_figure
from antiphon.analysis.figures.names import Names
from antiphon.arrays import Floats

MOST_IN_GRID, MOST_IN_NARROW_GRID = 40, 20


def pair_grid(
    names: Names, items: Sequence[str], values: Floats, title: str, number_format: str
) -> go.Figure:
    """`values` is symmetric. The diagonal is left blank."""
    figure = new_figure("", "", int(np.clip(240 + 19 * len(items), 340, 720)))
    add_grid(figure, names, items, np.where(np.eye(len(items), dtype=bool), np.nan, values).round(4), 22)
    figure.update_traces(
        colorscale=[[0, faded(PALETTE[0], 0.06)], [1, PALETTE[0]]],
        colorbar={"title_text": title, "thickness": 10},
        hovertemplate=f"%{{text}}<br>{title}: %{{z:{number_format}}}<extra></extra>",
    )
    if len(items) > MOST_IN_NARROW_GRID:  # the columns are in the order of the rows
        figure.layout.meta = figure.layout.meta | {"xaxis": [""] * len(items)}
    size = 11 if len(items) <= 25 else 9
    figure.update_xaxes(tickfont_size=size, tickangle=-90, range=[-0.5, len(items) - 0.5])
    return figure.update_yaxes(tickfont_size=size, range=[len(items) - 0.5, -0.5])


def add_grid(figure: go.Figure, names: Names, items: Sequence[str], cells: Floats, longest_name: int) -> None:
    """A cell for every two of `items`, which name both axes. NaN stays blank."""
    named = names.labels(items)
    figure.add_heatmap(
        z=[[None if np.isnan(value) else value for value in row] for row in cells.tolist()],
        colorbar={"title": {"side": "right"}, "outlinewidth": 0},
        text=[[f"{row} and {column}" for column in named] for row in named],
        hoverongaps=False,
        xgap=1,
        ygap=1,
    )
    for side in ("xaxis", "yaxis"):
        names.put_on(figure, side, items, range(len(items)), longest_name)
        figure.layout[side].update(showgrid=False, zeroline=False)

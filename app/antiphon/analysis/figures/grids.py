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
    named = names.labels(items)
    cells = np.where(np.eye(len(items), dtype=bool), np.nan, values).round(4)
    figure = new_figure("", "", int(np.clip(240 + 19 * len(items), 340, 720)))
    figure.add_heatmap(
        z=[[None if np.isnan(value) else value for value in row] for row in cells.tolist()],
        colorscale=[[0, faded(PALETTE[0], 0.06)], [1, PALETTE[0]]],
        colorbar={"title": {"text": title, "side": "right"}, "thickness": 10, "outlinewidth": 0},
        text=[[f"{row} and {column}" for column in named] for row in named],
        hovertemplate=f"%{{text}}<br>{title}: %{{z:{number_format}}}<extra></extra>",
        hoverongaps=False,
        xgap=1,
        ygap=1,
    )
    axis = {
        "tickfont": {"size": 11 if len(items) <= 25 else 9},
        "showgrid": False,
        "zeroline": False,
    }
    for side in ("xaxis", "yaxis"):
        names.put_on(figure, side, items, range(len(items)), 22)
    if len(items) > MOST_IN_NARROW_GRID:  # the columns are in the order of the rows
        figure.layout.meta = figure.layout.meta | {"xaxis": [""] * len(items)}
    figure.update_xaxes(axis, tickangle=-90, range=[-0.5, len(items) - 0.5])
    return figure.update_yaxes(axis, range=[len(items) - 0.5, -0.5])

"""Rankings in the reference space: how participants differ, and what fewer answers would have given."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from antiphon.analysis.figures.base import (
    DOTTED,
    MUTED,
    PALETTE,
    Chart,
    capitalised,
    faded,
    new_figure,
    plain,
)
from antiphon.analysis.figures.names import Names
from antiphon.analysis.figures.points import add_segments, name_points
from antiphon.arrays import Floats
from antiphon.phrases import counted

LEAST_PARTICIPANTS = 3
_METHOD = "Each participant's own ranking is spread evenly from −1 to 1, relative to this set of excerpts."
_MOST_SHOWN = 24
_CONTOURS = ((0.5, "dash", 0.4, 0), (0.05, "solid", 0.7, 0.2))


def spread_plot(x: pd.DataFrame, y: pd.DataFrame, x_name: str, y_name: str, names: Names) -> Chart:
    """Contours of a Gaussian fitted to where participants put each excerpt. `x` and `y` are rankings."""
    x, y = x.align(y, join="inner", axis=0)
    y = y[x.columns]
    x, y = x.where(y.notna()), y.where(x.notna())
    data = pd.concat([_summary(x, x_name), _summary(y, y_name).drop(columns="participants")], axis=1)
    data = data[data["participants"] >= LEAST_PARTICIPANTS]
    items = _most_ranked(x, LEAST_PARTICIPANTS)
    figure = _plane(x_name, y_name)
    colours = [colour for colour, _ in zip(cycle(PALETTE), items)]
    for share, dash, outline, opacity in _CONTOURS:
        for item, colour in zip(items, colours, strict=True):
            across, up = _contour(np.array([x[item].dropna(), y[item].dropna()]), share)
            figure.add_scatter(
                x=across.tolist(),
                y=up.tolist(),
                mode="lines",
                line={"color": faded(colour, outline), "width": 1, "dash": dash},
                fill="toself",
                fillcolor=faded(colour, opacity),
                name=f"{share:.0%} of participants",
                legendgroup=dash,
                showlegend=item == items[0],
                hoverinfo="skip",
            )
    _add_centres(figure, names, x[items].mean(), y[items].mean(), x_name, y_name, colours, "Average")
    caption = f"{_METHOD} Solid contours hold 5% of participants and dashed ones 50%.{_shown(items, x)}"
    return Chart("spread", "How participants differ", caption, figure, data.reset_index(names="item"))


def spread_strip(ranks: pd.DataFrame, name: str, names: Names) -> Chart:
    """The same for one dimension."""
    items = list(ranks[_most_ranked(ranks, LEAST_PARTICIPANTS)].mean().sort_values().index)
    figure = new_figure(_axis_title(name), "", 120 + 22 * len(items))
    rows = np.arange(len(items), dtype=float)
    for low, high, width, opacity in ((0.05, 0.95, 2, 0.45), (0.25, 0.75, 9, 0.45)):
        ends = ranks[items].quantile([low, high]).to_numpy()
        share = f"{high - low:.0%} of participants"
        add_segments(figure, ends, (rows, rows), faded(PALETTE[0], opacity), width, name=share)
    means = ranks[items].mean()
    figure.add_scatter(
        x=means.tolist(),
        y=rows.tolist(),
        mode="markers",
        marker={"color": PALETTE[0], "size": 9},
        name="Average",
        **names.playable(items, [f"{plain(name, 40)} {mean:.2f}" for mean in means]),
    )
    names.put_on(figure, "yaxis", items, rows)
    figure.update_yaxes(showgrid=False, zeroline=False)
    data = _summary(ranks, name).query("participants > 0").reset_index(names="item")
    return Chart(
        f"spread-{name}", f"How participants differ on {name}", _METHOD + _shown(items, ranks), figure, data
    )


def shift_plot(
    full: tuple[pd.DataFrame, pd.DataFrame],
    partial: Mapping[str, tuple[pd.DataFrame, pd.DataFrame]],
    x_name: str,
    y_name: str,
    names: Names,
) -> Chart:
    """Where models of part of the answers put each excerpt. `partial` has (x, y) rankings under a label."""
    items = _most_ranked(full[0].loc[:, full[1].notna().any()], 1)
    x, y = (ranks[items].mean() for ranks in full)
    figure = _plane(x_name, y_name)
    tables = [pd.DataFrame({"answers": "all", f"{x_name}_mean": x, f"{y_name}_mean": y, "shift": 0.0})]
    symbols = ("diamond-open", "square-open", "circle-open")
    for (label, ranks), colour, symbol in zip(partial.items(), cycle(PALETTE), cycle(symbols)):
        part_x, part_y = (side[items].mean() for side in ranks)
        shift = np.hypot(part_x - x, part_y - y)
        shared = {"legendgroup": label, "name": plain(label)}
        add_segments(figure, (x, part_x), (y, part_y), faded(colour, 0.55), 1.2, showlegend=False, **shared)
        figure.add_scatter(
            x=part_x.tolist(),
            y=part_y.tolist(),
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 7},
            **shared,
            **names.playable(items, [f"{plain(label)}: shifted by {distance:.2f}" for distance in shift]),
        )
        tables.append(
            pd.DataFrame(
                {"answers": label, f"{x_name}_mean": part_x, f"{y_name}_mean": part_y, "shift": shift}
            )
        )
    _add_centres(figure, names, x, y, x_name, y_name, MUTED, "All answers")
    averages = "; ".join(
        f"{label} {table['shift'].mean():.2f}" for label, table in zip(partial, tables[1:], strict=True)
    )
    caption = (
        f"{_METHOD} Lines join the average of full models to that of partial ones. Mean shift: {averages}."
    )
    data = pd.concat(tables).reset_index(names="item")
    return Chart(
        "shift", "What fewer answers would have given", caption + _shown(items, full[0]), figure, data
    )


def shift_scatter(full: pd.DataFrame, partial: Mapping[str, pd.DataFrame], name: str, names: Names) -> Chart:
    """The same for one dimension."""
    items = _most_ranked(full, 1)
    data = pd.DataFrame(
        {label: ranks[items].mean() for label, ranks in {"All answers": full, **partial}.items()}
    )
    figure = new_figure("Rank from all answers", "Rank from part of the answers")
    figure.add_shape(type="line", x0=-1, y0=-1, x1=1, y1=1, line=DOTTED)
    for label, symbol in zip(partial, cycle(("diamond", "square-open", "circle-open"))):
        figure.add_scatter(
            x=data["All answers"].tolist(),
            y=data[label].tolist(),
            mode="markers",
            marker={"symbol": symbol, "size": 9},
            name=plain(label),
            showlegend=True,
            **names.playable(items, [plain(label)] * len(items)),
        )
    shifts = data[list(partial)].sub(data["All answers"], axis=0).abs().mean()
    averages = "; ".join(f"{label} {shift:.2f}" for label, shift in shifts.items())
    caption = f"{_METHOD} A point on the line has not moved. Mean shift: {averages}.{_shown(items, full)}"
    title = f"What fewer answers would have given on {name}"
    return Chart(f"shift-{name}", title, caption, figure, data.reset_index(names="item"))


def _axis_title(name: str) -> str:
    return f"{capitalised(name)} (rank within this set)"


def _plane(x_name: str, y_name: str) -> go.Figure:
    figure = new_figure(_axis_title(x_name), _axis_title(y_name), 560)
    return figure.update_xaxes(range=[-1.2, 1.2]).update_yaxes(range=[-1.2, 1.2])


def _summary(ranks: pd.DataFrame, name: str) -> pd.DataFrame:
    return pd.DataFrame(
        {"participants": ranks.count(), f"{name}_mean": ranks.mean(), f"{name}_sd": ranks.std()}
    )


def _most_ranked(ranks: pd.DataFrame, least: int) -> list[str]:
    counts = ranks.count()
    return list(counts[counts >= least].sort_values(ascending=False, kind="stable").index[:_MOST_SHOWN])


def _shown(items: list[str], ranks: pd.DataFrame) -> str:
    some = (
        f" The {len(items)} most heard of {ranks.shape[1]:,} excerpts are shown."
        if len(items) < ranks.shape[1]
        else ""
    )
    return f" From {counted(len(ranks), 'participant')}.{some}"


def _contour(points: Floats, share: float) -> Floats:
    """The ellipse that holds this share of a Gaussian fitted to (2, n) points."""
    variances, directions = np.linalg.eigh(np.cov(points))
    angles = np.linspace(0, 2 * np.pi, 49)
    reach = np.sqrt(-2 * np.log(1 - share) * np.maximum(variances, 0))
    outline = points.mean(axis=1)[:, None] + directions * reach @ np.array([np.cos(angles), np.sin(angles)])
    return np.asarray(outline.round(3))


def _add_centres(
    figure: go.Figure,
    names: Names,
    x: pd.Series,
    y: pd.Series,
    x_name: str,
    y_name: str,
    colour: str | list[str],
    name: str,
) -> None:
    if x.empty:
        return
    items = list(x.index)
    readings = [
        f"{plain(x_name, 40)} {a:.2f}<br>{plain(y_name, 40)} {b:.2f}" for a, b in zip(x, y, strict=True)
    ]
    marker = {"color": colour, "size": 8}
    figure.add_scatter(
        x=x.tolist(),
        y=y.tolist(),
        mode="markers",
        marker=marker,
        name=name,
        **names.playable(items, readings),
    )
    name_points(figure, names, items, x.to_numpy(), y.to_numpy())

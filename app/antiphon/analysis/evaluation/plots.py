"""The figures of an evaluation."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from antiphon.analysis.evaluation.baselines import CHANCE
from antiphon.analysis.evaluation.results import Curves, ForwardSelection, Pooling, SelectionCurves
from antiphon.analysis.evaluation.wording import STRATEGY_NAMES
from antiphon.analysis.figures.base import MUTED, PALETTE, Chart, add_band, faded, new_figure, plain
from antiphon.analysis.figures.names import Names
from antiphon.analysis.figures.spread import shift_plot

_ERROR = "Error on held-out comparisons"
_MOST_THIN_LINES = 100
_STRATEGY_LINES = {
    "random": {"color": PALETTE[1], "dash": "dash"},
    "voi": {"color": PALETTE[2], "dash": "dashdot"},
    "evoi": {"color": PALETTE[0]},
}


def _line(figure: go.Figure, name: str, x: Sequence[float], y: Sequence[float], **style: Any) -> None:
    hover = f"{name}: %{{y:.3f}}<extra></extra>"
    figure.add_scatter(x=list(x), y=list(y), name=name, hovertemplate=hover, **{"mode": "lines", **style})


def _level(figure: go.Figure, name: str, x: Sequence[float], y: float, colour: str = MUTED) -> None:
    _line(figure, name, [x[0], x[-1]], [y, y], line={"color": colour, "dash": "dot", "width": 1.5})


def learning_curve_plot(dimension: str, curves: Curves) -> Chart:
    figure = new_figure("Share of training comparisons (%)", _ERROR)
    x = [100 * point.fraction for point in curves.points]
    shown = list(curves.by_participant.items())[:_MOST_THIN_LINES] if len(curves.by_participant) > 1 else []
    if shown:
        figure.add_scatter(
            x=[value for _ in shown for value in (*x, None)],
            y=[value for _, errors in shown for value in (*errors, None)],
            text=[plain(name, 40) for name, _ in shown for _ in range(len(x) + 1)],
            name="Participants",
            mode="lines",
            line={"color": faded(MUTED, 0.4 if len(shown) < 25 else 0.2), "width": 1},
            hovertemplate="%{text}: %{y:.3f}<extra></extra>",
        )
    errors, base_low = [p.error.value for p in curves.points], [p.base_low.value for p in curves.points]
    high = [p.error.value if p.error.high is None else p.error.high for p in curves.points]
    low = [p.error.value if p.error.low is None else p.error.low for p in curves.points]
    add_band(figure, (x, x), (high, low), faded(PALETTE[0], 0.18), showlegend=False)
    _line(figure, "Model", x, errors, mode="lines+markers", line={"color": PALETTE[0], "width": 3})
    _line(figure, "base_low", x, base_low, line={"color": PALETTE[1], "dash": "dash", "width": 2})
    _level(figure, "base_upper", x, curves.base_upper, PALETTE[2])
    _level(figure, "Chance", x, CHANCE)
    figure.update_layout(yaxis_rangemode="tozero", legend_traceorder="normal")
    rows = [
        (name, point.fraction, error)
        for name, own in curves.by_participant.items()
        for point, error in zip(curves.points, own, strict=True)
    ]
    return Chart(
        f"learning-curves-{dimension}",
        f"Error on {dimension} as models get more answers",
        "Lower is better. The band is the mean's 95% interval."
        + (" Each thin line is one participant's own model." if shown else ""),
        figure,
        pd.DataFrame(rows, columns=["participant", "fraction", "error"]),
    )


def forward_plot(dimension: str, forward: ForwardSelection) -> Chart:
    rows = {"Optimistic": forward.optimistic, "Nested": forward.nested, "base_low": forward.base_low}
    figure = new_figure(_ERROR, "", height=220)
    for (name, found), colour in zip(rows.items(), (MUTED, PALETTE[0], PALETTE[1]), strict=True):
        bars = None
        if found.low is not None and found.high is not None:
            bars = {"array": [found.high - found.value], "arrayminus": [found.value - found.low], "width": 0}
        marker = {"color": colour, "size": 11}
        figure.add_scatter(x=[found.value], y=[name], mode="markers", marker=marker, error_x=bars)
    figure.update_traces(showlegend=False, hovertemplate="%{x:.3f}<extra></extra>")
    figure.update_yaxes(range=[2.5, -0.5])
    return Chart(
        f"forward-selection-{dimension}",
        f"Error of the selected features: {dimension}",
        "With 95% intervals.",
        figure,
        pd.DataFrame([{"estimate": name, **asdict(found)} for name, found in rows.items()]),
    )


def selection_plot(dimension: str, selection: SelectionCurves) -> Chart:
    figure = new_figure("Comparisons asked (log scale)", _ERROR)
    counts, data = selection.counts, {"comparisons": list[Any](selection.counts)}
    for key, strategy in selection.strategies.items():
        line = {**_STRATEGY_LINES[key], "width": 2}
        _line(figure, STRATEGY_NAMES[key], counts, strategy.errors, line=line)
        data[key] = strategy.errors
        if strategy.against_random and strategy.mcnemar:
            data[f"{key}_p"] = [found.p for found in strategy.against_random]
            data[f"{key}_mcnemar_p"] = [found.p for found in strategy.mcnemar]
            marked = [i for i, found in enumerate(strategy.against_random) if found.significant]
            x, y = [counts[i] for i in marked], [strategy.errors[i] for i in marked]
            marker = {"color": line["color"], "size": 7}
            _line(figure, STRATEGY_NAMES[key], x, y, mode="markers", marker=marker, showlegend=False)
    _level(figure, "95% performance", counts, selection.threshold)
    figure.update_xaxes(type="log", tickvals=[1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000])
    return Chart(
        f"selection-{dimension}",
        f"Choosing pairs: {dimension}",
        "A dot marks a difference from random pairs (paired test, p < 0.05, uncorrected).",
        figure,
        pd.DataFrame(data),
    )


def pooling_plot(dimension: str, pooling: Pooling) -> Chart:
    rows = [(name, *errors) for name, errors in pooling.by_participant.items()]
    data = pd.DataFrame(rows, columns=["participant", "individual", "pooled"])
    figure = new_figure("Error of their own model", "Error of the pooled model", height=420)
    top = float(data[["individual", "pooled"]].max().max()) + 0.03
    figure.add_scatter(x=[0, top], y=[0, top], mode="lines", line={"color": MUTED, "dash": "dot", "width": 1})
    figure.update_traces(hoverinfo="skip")
    figure.add_scatter(
        x=data["individual"].tolist(),
        y=data["pooled"].tolist(),
        text=[plain(name, 40) for name in data["participant"]],
        mode="markers",
        marker={"color": faded(PALETTE[0], 0.7), "size": 9},
        hovertemplate="%{text}<br>own %{x:.3f}, pooled %{y:.3f}<extra></extra>",
    )
    figure.update_layout(showlegend=False)
    return Chart(
        f"pooling-{dimension}",
        f"Own against pooled models: {dimension}",
        "Each dot is a participant. Above the line, their own answers predict them best.",
        figure,
        data,
    )


def selection_shift_plot(
    names: tuple[str, str], x: SelectionCurves, y: SelectionCurves, titles: Mapping[str, str]
) -> Chart | None:
    """The paper's figure 5. None unless a strategy reached 95% performance on both dimensions."""

    def rankings(*positions: dict[str, float]) -> tuple[pd.DataFrame, pd.DataFrame]:
        across, up = (pd.DataFrame([places], columns=items) for places in positions)
        return across, up

    items = [item for item in x.positions if item in y.positions]
    partial = {
        f"{STRATEGY_NAMES[key]} ({across.needed}, {up.needed})": rankings(across.positions, up.positions)
        for (key, across), up in zip(x.strategies.items(), y.strategies.values(), strict=True)
        if across.positions and up.positions
    }
    if not partial or not items:
        return None
    chart = shift_plot(rankings(x.positions, y.positions), partial, *names, Names(items, titles))
    return replace(
        chart,
        name="selection-shift",
        title="How far excerpts move when a study stops at 95% performance",
        caption=f"In brackets: the comparisons asked on {names[0]} and on {names[1]}. {chart.caption}",
    )

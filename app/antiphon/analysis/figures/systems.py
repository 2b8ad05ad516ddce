"""Systems as figures: their scores, each one by source, and how well two are told apart."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from antiphon.analysis.figures.base import DOTTED, MUTED, PALETTE, Chart, faded, new_figure, plain
from antiphon.analysis.figures.names import Names
from antiphon.analysis.ranking.abx import Discrimination
from antiphon.analysis.ranking.scores import Ranking
from antiphon.analysis.ranking.wording import unit_of

_MOST_SOURCES, _MOST_NAMED_SOURCES = 300, 30


def _intervals(names: list[str], table: pd.DataFrame, column: str, title: str) -> go.Figure:
    """A row for each name, from the top."""
    figure, rows = new_figure(title, "", max(200, 110 + 26 * len(names))), list(range(len(names)))
    middle, low, high = table[[column, "low_95", "high_95"]].to_numpy().round(4).T
    labels = Names(names)
    figure.add_scatter(
        x=middle.tolist(),
        y=rows,
        mode="markers",
        marker={"color": PALETTE[0], "size": 9},
        error_x={
            "array": (high - middle).tolist(),
            "arrayminus": (middle - low).tolist(),
            "color": PALETTE[0],
            "width": 4,
            "thickness": 1.5,
        },
        hovertext=[
            f"<b>{name}</b><br>{value:.2f} ({least:.2f} to {most:.2f})"
            for name, value, least, most in zip(labels.labels(names), middle, low, high, strict=True)
        ],
        hoverinfo="text",
    )
    labels.put_on(figure, "yaxis", names, rows)
    return figure.update_yaxes(
        range=[len(names) - 0.4, -0.6], zeroline=False, gridcolor=faded(MUTED, 0.08), fixedrange=True
    )


def ranking_plot(ranking: Ranking) -> Chart:
    table, dimension = ranking.systems, ranking.answers.dimension
    figure = _intervals(list(table["system"]), table, "mean", unit_of(ranking))
    caption = "Bars are 95% intervals. Two may overlap although the systems differ: see the pairs."
    for last in np.flatnonzero(np.diff(table["group"])):
        figure.add_hline(last + 0.5, line=DOTTED)
    if ranking.group.any():
        caption += " Each group between dotted lines has a scale of its own."
    return Chart(f"systems-{dimension}", f"Systems{ranking.answers.on_title}", caption, figure, table)


def source_plot(ranking: Ranking, *, plays: bool) -> Chart:
    """Rated sources stand from the highest on average to the lowest."""
    table, systems, dimension = ranking.by_source, list(ranking.systems["system"]), ranking.answers.dimension
    rated = ranking.answers.form == "ratings"
    most_heard = table.groupby("source")["n"].sum().nlargest(_MOST_SOURCES).index
    shown = table[table["source"].isin(most_heard)]
    means = shown.groupby("source")["mean"].mean()
    sources = list((means.sort_values(ascending=False) if rated else means).index)
    texts = shown[["system", "source", "mean", "n"]].to_numpy()
    cells = shown.assign(
        text=[
            f"<b>{plain(system, 60)}</b><br>{plain(source, 60)}<br>{mean:.2f}, n = {n}"
            for system, source, mean, n in texts
        ]
    ).set_index(["system", "source"])

    def grid(column: str) -> list[list[object]]:
        values = cells[column].unstack().reindex(index=systems, columns=sources).astype(object)
        rows: list[list[object]] = values.where(values.notna(), None).to_numpy().tolist()
        return rows

    named = len(sources) <= _MOST_NAMED_SOURCES
    figure = new_figure(
        "" if named else f"{len(sources):,} sources", "", (200 if named else 110) + 26 * len(systems)
    )
    figure.add_heatmap(
        z=grid("mean"),
        text=grid("text"),
        customdata=[[[item] if item else [] for item in row] for row in grid("item")],
        hoverinfo="text",
        hoverongaps=False,
        colorscale=[[0, faded(PALETTE[0], 0.2)], [1, PALETTE[0]]],
        colorbar={"title": {"text": unit_of(ranking), "side": "right"}, "outlinewidth": 0, "thickness": 10},
        xgap=int(named),
        ygap=1,
    )
    Names(systems).put_on(figure, "yaxis", systems, range(len(systems)))
    Names(sources).put_on(figure, "xaxis", sources * named, range(len(sources) * named), 22)
    figure.update_xaxes(showgrid=False, zeroline=False, showticklabels=named)
    figure.update_yaxes(showgrid=False, zeroline=False, range=[len(systems) - 0.5, -0.5])
    caption = (
        "Plain means." if rated else "The model's scores, which keep near the system's where answers are few."
    )
    caption += f" Only the {_MOST_SOURCES} most heard sources are shown." * (len(shown) < len(table))
    caption += " Empty cells have no answers." * (len(shown) < len(systems) * len(sources))
    caption += " Click a cell to listen." * plays
    title = f"Each system by source{',' * ranking.answers.is_named}{ranking.answers.on_title}"
    return Chart(f"sources-{dimension}", title, caption, figure, shown)


def abx_plot(found: Discrimination) -> Chart:
    table = found.group
    pairs = table["system_a"] + " and " + table["system_b"]
    is_one = pairs.nunique() == 1
    shown = table if is_one else table[table["source"] == ""]
    names = shown["source"].replace("", "All sources") if is_one else pairs[shown.index]
    figure = _intervals(list(names), shown, "proportion", "Proportion correct")
    figure.add_vline(0.5, line=DOTTED)
    title = f"Telling {pairs.iloc[0] if is_one else 'systems'} apart"
    caption = "Bars are 95% intervals. One that ends near the dotted line of guessing shows little is heard."
    return Chart(f"abx-{found.answers.dimension}", title, caption, figure, table)

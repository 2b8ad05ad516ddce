"""Agreement between participants as a figure."""

import numpy as np
import plotly.graph_objects as go

from antiphon.analysis.agreement import Agreement
from antiphon.analysis.figures.base import DOTTED, MUTED, PALETTE, Chart, faded, new_figure
from antiphon.analysis.figures.grids import add_grid
from antiphon.analysis.figures.names import Names
from antiphon.arrays import Floats

_MOST_NAMED = 30


def agreement_plot(agreement: Agreement) -> Chart:
    """Every two participants where they are few enough, and otherwise each against the rest."""
    people = agreement.participants.sort_values("agreement", ascending=False, kind="stable")
    caption = (
        "How often two participants answered the same pair alike; 0.5 is chance. "
        f"Over everybody it is {agreement.share:.2f}, from {agreement.shared_answers:,} shared answers."
    )
    if agreement.matrix is None:
        figure = new_figure("Agreement with the other participants", "Participants", 340)
        figure.add_histogram(
            x=people["agreement"].dropna().tolist(),
            xbins={"start": 0, "end": 1.025, "size": 0.025},
            marker={"color": PALETTE[0]},
            hovertemplate="%{x}: %{y} participants<extra></extra>",
        )
        figure.add_vline(0.5, line=DOTTED)
        figure.update_layout(bargap=0.08, xaxis_range=[0, 1.025])
    else:
        order = people.index.to_numpy()
        figure = _heatmap(agreement.matrix[np.ix_(order, order)], list(people["participant"]))
        caption += " Those who agree most with the rest come first."
    title = f"Agreement on {agreement.dimension}"
    return Chart(f"agreement-{agreement.dimension}", title, caption, figure, people)


def _heatmap(matrix: Floats, participants: list[str]) -> go.Figure:
    figure, is_named = new_figure("Participant", "Participant", 520), len(participants) <= _MOST_NAMED
    add_grid(figure, Names(participants), participants, matrix.round(3), 20)
    figure.update_traces(
        zmin=0,
        zmax=1,
        colorscale=[[0, PALETTE[1]], [0.5, faded(MUTED, 0.1)], [1, PALETTE[0]]],
        colorbar={"title_text": "Same answer", "thickness": 12},
        hovertemplate="%{text}: %{z:.2f}<extra></extra>",
        xgap=int(is_named),
        ygap=int(is_named),
    )
    axis = {"tickfont": {"size": 11}, "showticklabels": is_named}
    return figure.update_xaxes(axis).update_yaxes(axis, autorange="reversed")

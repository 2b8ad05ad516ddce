"""Agreement between participants as a figure."""

import numpy as np
import plotly.graph_objects as go

from antiphon.analysis.agreement import Agreement
from antiphon.analysis.figures.base import DOTTED, MUTED, PALETTE, Chart, faded, new_figure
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
    everyone = Names(participants)
    names = everyone.labels(participants)
    figure = new_figure("Participant", "Participant", 520)
    figure.add_heatmap(
        z=[[None if np.isnan(share) else round(share, 3) for share in row] for row in matrix.tolist()],
        zmin=0,
        zmax=1,
        colorscale=[[0, PALETTE[1]], [0.5, faded(MUTED, 0.1)], [1, PALETTE[0]]],
        colorbar={"title": {"text": "Same answer", "side": "right"}, "thickness": 12, "outlinewidth": 0},
        text=[[f"{row} and {column}" for column in names] for row in names],
        hovertemplate="%{text}: %{z:.2f}<extra></extra>",
        hoverongaps=False,
        xgap=int(len(names) <= _MOST_NAMED),
        ygap=int(len(names) <= _MOST_NAMED),
    )
    for side in ("xaxis", "yaxis"):
        everyone.put_on(figure, side, participants, range(len(names)), 20)
    axis = {
        "showgrid": False,
        "zeroline": False,
        "tickfont": {"size": 11},
        "showticklabels": len(names) <= _MOST_NAMED,
    }
    return figure.update_xaxes(axis).update_yaxes(axis, autorange="reversed")

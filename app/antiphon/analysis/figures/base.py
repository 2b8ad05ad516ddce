"""The style that all figures share, and what a page needs to show one."""

import html
import re
import textwrap
from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike
from plotly.io.json import to_json_plotly

# After Okabe and Ito's colour-blind-safe set, without the colours that vanish on white or on black.
PALETTE = ("#2b83c6", "#d9690f", "#009e73", "#c9679f", "#b58900", "#4aa8d8")
MUTED = "#737a85"
GRID = "rgba(128, 134, 145, 0.18)"
FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif"
DOTTED = {"color": MUTED, "width": 1, "dash": "dot"}
_USUAL_HEIGHT = 460
PLOT_CONFIG = {
    "responsive": True,
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["autoScale2d", "zoomIn2d", "zoomOut2d"],
}


@dataclass(frozen=True)
class Chart:
    """A figure and the numbers in it. `name` suits a file; title and caption are plain text."""

    name: str
    title: str
    caption: str
    figure: go.Figure
    data: pd.DataFrame
    whose: str = ""
    """A sentence on whose answers it shows, which stays with the figure when it is saved."""
    participant: str = ""
    """If they are one participant's."""

    @property
    def file_name(self) -> str:
        return re.sub(r"[^\w-]+", "-", f"{self.name}-{self.participant[:60]}").strip("-")

    @property
    def height(self) -> int:
        return self.figure.layout.height or _USUAL_HEIGHT

    def spec(self, source: str = "") -> str:
        """JSON for `Plotly.newPlot`. It holds no `<`, so it can stand inside a script element."""
        saved = {"name": self.file_name, "layout": self._heading(f"{self.whose} {source}")}
        text: str = to_json_plotly({**self.figure.to_plotly_json(), "config": PLOT_CONFIG, "saved": saved})
        return text

    def _heading(self, below: str) -> dict[str, object]:
        """Layout that writes into the figure what a page has above it."""
        lines = [f"<b>{plain(self.title, 90)}</b>", *map(plain, textwrap.wrap(below.strip(), 115))]
        corner = {"x": 0, "xanchor": "left", "y": 1, "yanchor": "top", "pad": {"l": 12, "t": 22}}
        margin, room = self.figure.layout.margin.to_plotly_json(), 12 + 18 * len(lines)
        return {
            "title": {"text": "<br>".join(lines), "font": {"size": 13}, **corner},
            "margin": margin | {"t": margin.get("t", 0) + room},
            "height": self.height + room,
        }


def plain(text: object, most: int | None = None) -> str:
    """Users' text as a label. Plotly would render markup and links, and fill in `%{...}`."""
    shown = " ".join(str(text).split())
    if most is not None and len(shown) > most:  # names often differ only at the end
        shown = f"{shown[: most - most // 3 - 1]}…{shown[-(most // 3) :]}"
    return html.escape(shown, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red}, {green}, {blue}, {opacity})"


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def new_figure(x_title: str, y_title: str, height: int = _USUAL_HEIGHT) -> go.Figure:
    """An empty figure for a light or a dark page. The titles are taken as plain text."""

    def axis(title: str) -> dict[str, object]:
        return {
            "title": {"text": plain(title, 70), "standoff": 10, "font": {"size": 13}},
            "automargin": True,
            "ticks": "",
            "ticklabelstandoff": 4,
            "gridcolor": GRID,
            "zerolinecolor": faded(MUTED, 0.55),
        }

    return go.Figure(
        layout={
            "template": {},
            "height": height,
            "paper_bgcolor": "rgba(0, 0, 0, 0)",
            "plot_bgcolor": "rgba(0, 0, 0, 0)",
            "colorway": PALETTE,
            "font": {"family": FONT, "size": 12, "color": MUTED},
            "margin": {"l": 12, "r": 12, "t": 36, "b": 12},
            "xaxis": axis(x_title),
            "yaxis": axis(y_title),
            "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "traceorder": "normal"},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": "#23272e", "bordercolor": "#23272e", "font": {"color": "#ffffff"}},
            "modebar": {"bgcolor": "rgba(0, 0, 0, 0)", "color": MUTED, "activecolor": PALETTE[0]},
        }
    )


def add_band(figure: go.Figure, x: ArrayLike, y: ArrayLike, colour: str, **options: object) -> None:
    """Fill the space between two curves. `x` and `y` each hold one curve, then the other."""
    across, up = (np.concatenate([there, back[::-1]]).tolist() for there, back in map(np.asarray, (x, y)))
    figure.add_scatter(
        x=across, y=up, mode="none", fill="toself", fillcolor=colour, hoverinfo="skip", **options
    )

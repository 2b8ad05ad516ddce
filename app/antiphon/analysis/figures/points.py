"""Naming the points on a plane, so that no name covers another."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from antiphon.analysis.figures.base import MUTED, faded, plain
from antiphon.analysis.figures.names import Names, is_wide
from antiphon.arrays import Floats, Integers

MOST_LABELLED = 40
# Names are placed for the smallest plot that shows them, in pixels. On a larger one they only move apart.
_SIZE = np.array([760.0, 350.0])
_LINE, _POINT = 13.0, 6.0
_REACHES = np.array([7, 14, 24, 36, 52, 72, 100, 140, 190])
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_REACHES), 1))
_DISTANCES = np.repeat(_REACHES, len(_ANGLES))
_OFFSETS = _DIRECTIONS * _DISTANCES[:, None]
_SIDES = np.sign(_DIRECTIONS.round(3)) * (np.abs(_DIRECTIONS) > [0.1, 0.6])
_ALONG = np.linspace(0.15, 0.95, 9)[:, None]
# What a place costs, in pixels of distance from its point.
_COVERING, _CROSSING = 1000, 12
_ROUNDS, _SHORTLIST = 3, 24


def name_points(figure: go.Figure, names: Names, items: Sequence[str], x: Floats, y: Floats) -> None:
    """The figure's axes must have their ranges. A name that stands off from its point gets a line to it."""
    texts = names.short(items, 32 if len(items) <= 20 else 22)
    low, high = np.array([figure.layout.xaxis.range, figure.layout.yaxis.range]).T
    points = np.column_stack([x, y])
    chosen = _places(
        (points - low) / (high - low) * _SIZE, np.array([[_width(t) / 2, _LINE / 2] for t in texts])
    )
    anchors = (points + _OFFSETS[chosen] / _SIZE * (high - low)).round(4)
    far = chosen >= len(_ANGLES)
    shared = {"name": "Names", "legendgroup": "names", "showlegend": False}
    across, up = (x[far], anchors[far, 0]), (y[far], anchors[far, 1])
    add_segments(figure, across, up, faded(MUTED, 0.8), 0.7, **shared)
    figure.add_scatter(
        x=anchors[:, 0].tolist(),
        y=anchors[:, 1].tolist(),
        mode="text",
        text=list(map(plain, texts)),
        textposition=[
            f"{('middle', 'top', 'bottom')[up]} {('center', 'right', 'left')[across]}"
            for across, up in _SIDES[chosen].astype(int)
        ],
        textfont={"size": 11},
        cliponaxis=False,
        hoverinfo="skip",
        **shared,
    )


def add_segments(
    figure: go.Figure, x: ArrayLike, y: ArrayLike, colour: str, width: float, **options: object
) -> None:
    """Separate lines as one trace. `x` and `y` each hold the lines' starts, then their ends."""
    across, up = ([end for ends in np.transpose(axis).tolist() for end in (*ends, None)] for axis in (x, y))
    line = {"color": colour, "width": width}
    figure.add_scatter(x=across, y=up, mode="lines", line=line, hoverinfo="skip", **options)


def _places(points: Floats, halves: Floats) -> Integers:
    """Each name's row of _OFFSETS. In turn, from the middle outward, each takes its cheapest place."""
    count = len(points)
    chosen = np.full(count, -1)
    order = np.argsort(np.linalg.norm(points - np.median(points, axis=0), axis=1))
    for own in np.tile(order, _ROUNDS):
        others = np.flatnonzero((chosen >= 0) & (np.arange(count) != own))
        theirs = points[others] + _OFFSETS[chosen[others]] + _SIDES[chosen[others]] * halves[others]
        their_lines = (points[others, None] + _ALONG * _OFFSETS[chosen[others], None]).reshape(-1, 2)
        their_points = np.delete(points, own, axis=0)
        centres = points[own] + _OFFSETS + _SIDES * halves[own]
        covered = (
            _within(centres, theirs, halves[others] + halves[own] + [7, 0])
            + _within(centres, their_points, halves[own] + _POINT)
            + 3 * ((centres < halves[own]) | (centres > _SIZE - halves[own])).any(axis=1)
        )
        cost = _DISTANCES + _COVERING * covered
        few = np.argsort(cost, kind="stable")[:_SHORTLIST]
        lines = points[own] + _ALONG * _OFFSETS[few, None]
        crossed = (
            _within(centres[few], their_lines, halves[own])
            + _within(lines, theirs, halves[others]).sum(axis=1)
            + _within(lines, their_points, np.full(2, _POINT)).sum(axis=1)
        )
        chosen[own] = few[(cost[few] + _CROSSING * crossed).argmin()]
    return chosen


def _within(places: Floats, others: Floats, reach: Floats) -> Integers:
    """For each place, how many of the others are nearer than `reach` on both axes."""
    across, up = (np.abs(places[..., axis, None] - others[:, axis]) < reach[..., axis] for axis in (0, 1))
    return np.asarray((across & up).sum(axis=-1))


def _width(text: str) -> float:
    """In pixels, for the widest of the usual fonts."""
    return sum(
        11 if letter in "…mwMW%" or is_wide(letter)
        else 4.2 if letter in " .,:;'!()-·Iijlftr"
        else 8 if letter.isupper()
        else 6.9
        for letter in text
    )  # fmt: skip

"""Cross-validated scores as text, laid out like Table 1 of Imbrasaitė and Robinson (2014)."""

from collections.abc import Mapping, Sequence

from antiphon.tracking.metrics import MeanOverSongs
from antiphon.tracking.validation import MethodScores

TITLES = {
    "constant": "Constant",
    "time-only": "Time only",
    "svr": "Basic SVR",
    "ccnf": "Basic CCNF",
    "relative-svr": "Relative SVR",
    "relative-ccnf": "Relative CCNF",
    "blend": "Blend (default)",
}
LEGEND = (
    "ρ and RMSE are means over songs; ± is a standard error; range is the standard deviation between songs.\n"
    "Concordance pools all frames. In band is the share of ratings inside the 90% band."
)


def format_table(dimension: str, rows: Mapping[str, MethodScores]) -> str:
    lines = [[dimension, "ρ", "range", "RMSE", "range", "concordance", "in band"]]
    gaps = [["The blend, less", "ρ", "RMSE"]]
    for name, row in rows.items():
        pooled = f"{row.concordance:.3f} ± {row.concordance_se:.3f}"
        cells = [*_cells(row.correlation, 3), *_cells(row.rmse, 4), pooled, f"{row.coverage:.0%}"]
        lines.append([TITLES[name], *cells])
        if row.rmse_gap:
            gaps.append([TITLES[name], _cells(row.correlation_gap, 3)[0], _cells(row.rmse_gap, 4)[0]])
    return "\n\n".join(_aligned(block) for block in (lines, gaps) if len(block) > 1)


def _cells(value: MeanOverSongs | None, digits: int) -> tuple[str, str]:
    if value is None:
        return "–", "–"
    return f"{value.mean:.{digits}f} ± {value.se:.{digits}f}", f"{value.sd:.3f}"


def _aligned(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in lines
    )

"""A ranking's tables as text, with their captions."""

from math import floor, isfinite, log10

import numpy as np
import pandas as pd

from antiphon.analysis.ranking.abx import Discrimination
from antiphon.analysis.ranking.plain_means import LEAST_GRADES
from antiphon.analysis.ranking.results import Rankings
from antiphon.analysis.ranking.scores import Ranking


def unit_of(ranking: Ranking) -> str:
    return "Mean rating" if ranking.answers.form == "ratings" else "Score"


def figures_of(table: pd.DataFrame, column: str, like: pd.DataFrame | None = None) -> dict[str, list[str]]:
    """A column and its interval as text, to the second digit of a usual half-width in it or its `like`."""
    usual = table if like is None else like
    reach = float((usual["high_95"] - usual["low_95"]).median()) / 2
    places = int(np.clip(1 - floor(log10(reach)), 0, 4)) if reach > 1e-9 else 2

    def text(value: float) -> str:
        return f"{value:z.{places}f}".replace("-", "−")

    limits = zip(table["low_95"], table["high_95"], strict=True)
    intervals = [f"[{text(low)}, {text(high)}]" if isfinite(low) else "–" for low, high in limits]
    return {column: list(map(text, table[column])), "95% interval": intervals}


def p_text(p: float) -> str:
    return "–" if not isfinite(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"


def _record(table: pd.DataFrame) -> dict[str, list[str]]:
    counts = table[["wins", "ties", "losses"]].to_numpy()
    return {"Win / tie / loss": [" / ".join(map(str, row)) for row in counts]} if counts.any() else {}


def _medians(table: pd.DataFrame) -> dict[str, list[str]]:
    """BS.1534-3 asks for them."""
    rows = table[["median", "quartile_1", "quartile_3"]].to_numpy()
    return {"Median (IQR)": [f"{median:.0f} ({low:.0f}–{high:.0f})" for median, low, high in rows]}


def systems_table(ranking: Ranking, *, narrow: bool = False) -> tuple[pd.DataFrame, str]:
    """As text, with its caption. To fit a paper, `narrow` leaves out the wins of ratings."""
    table, rated = ranking.systems, ranking.answers.form == "ratings"
    record = {} if narrow and rated else _record(table)
    ranks = zip(table["rank_low"], table["rank_high"], strict=True)
    columns = {
        "System": table["system"],
        **({"Group": table["group"].astype(str)} if ranking.group.any() else {}),
        **figures_of(table.rename(columns={"mean": unit_of(ranking)}), unit_of(ranking)),
        **(_medians(table) if ranking.answers.is_mushra else {}),
        "Rank": [str(low) if low == high else f"{low}–{high}" for low, high in ranks],
        "Ratings" if rated else "Answers": table["n"].astype(str),
        **record,
    }
    caption = f"Systems{ranking.answers.on_title or ', from the best'}."
    caption += " Ranks are those that Holm-corrected tests leave open."
    if not rated:
        caption += " Scores are in standard deviations of a listener's noise, and 0 is the average system."
    elif record:
        caption += (
            " Wins compare ratings of one source" + " by one listener" * bool(ranking.answers.listeners) + "."
        )
    if ranking.group.any():
        caption += " Scores and ranks compare only within a group."
    return pd.DataFrame(columns), caption


def pairs_table(ranking: Ranking) -> pd.DataFrame:
    table = ranking.pairs.rename(columns={"difference": "Difference"})
    named = _sides(table) | figures_of(table, "Difference", ranking.systems)
    return pd.DataFrame(named | {"p (Holm)": table["p_holm"].map(p_text)} | _record(table))


def cmos_table(ranking: Ranking) -> tuple[pd.DataFrame, str]:
    table = ranking.cmos.rename(columns={"cmos": "CMOS"})
    caption = (
        f"The mean grade{ranking.answers.on_title} of each pair that met. It is positive where "
        "the first system was preferred."
    )
    if table["low_95"].isna().any():
        caption += f" An interval takes {LEAST_GRADES} answers that are not all alike."
    columns = _sides(table) | figures_of(table, "CMOS") | {"Answers": list(map(str, table["n"]))}
    return pd.DataFrame(columns), caption


def _sides(pairs: pd.DataFrame) -> dict[str, list[str]]:
    return {"System": list(pairs["system_a"]), "Against": list(pairs["system_b"])}


def abx_table(found: Discrimination, *, by_source: bool = False) -> tuple[pd.DataFrame, str]:
    table = found.group[(found.group["source"] != "") == by_source].rename(columns={"proportion": "Correct"})
    columns = {
        "Systems": table["system_a"] + " and " + table["system_b"],
        **({"Source": table["source"]} if by_source else {}),
        **figures_of(table, "Correct"),
        "p (Holm)": table["p_holm"].map(p_text),
        "Trials": table["n"].astype(str),
    }
    which = f" ({found.answers.title})" * (found.answers.title != "ABX")
    caption = f"Proportion of correct ABX trials{which}. Guessing gives 0.5, and p is one-sided."
    return pd.DataFrame(columns), caption


def listeners_table(found: Discrimination) -> tuple[pd.DataFrame, str]:
    table = found.listeners
    columns = {
        "Participant": table["participant"],
        "Systems": table["system_a"] + " and " + table["system_b"],
        "Correct": table["correct"].astype(str) + " of " + table["n"].astype(str),
        "p": table["p"].map(p_text),
        "p (Holm)": table["p_holm"].map(p_text),
    }
    return pd.DataFrame(columns), "Each listener's one-sided binomial test, over all sources."


def screening_table(found: Rankings) -> tuple[pd.DataFrame, str]:
    """Those who failed come first."""
    rows = [(name, "Failed" if own.failed else "Passed", own.text) for name, own in found.screenings.items()]
    table = pd.DataFrame(
        sorted(rows, key=lambda row: row[1]), columns=["Participant", "Screening", "Evidence"]
    )
    return table, "ITU-R BS.1534-3 excludes a listener who misses in more than 15% of trials."

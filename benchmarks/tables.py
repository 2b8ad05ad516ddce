"""Reading, scoring and writing comparisons at two sizes, against pandas on the same file."""

import io
import time

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from antiphon.formats.comparisons import read_comparisons
from antiphon.formats.spreadsheets import csv_chunks, frame_rows
from antiphon.formats.tables import Upload
from antiphon.formats.writing import xlsx_chunks
from antiphon.workflows.fit import all_scores, fit_dataset, score_rows

EXCERPTS, ANSWERS_EACH = 50, 100


def simulated(participants):
    rng = np.random.default_rng(0)
    felt = 1.5 * rng.normal(size=EXCERPTS) + rng.normal(size=(participants, EXCERPTS))
    who = np.repeat(np.arange(participants), ANSWERS_EACH)
    a = rng.integers(EXCERPTS, size=len(who))
    b = (a + rng.integers(1, EXCERPTS, size=len(who))) % EXCERPTS
    chosen = np.where(felt[who, a] - felt[who, b] > np.sqrt(2) * rng.normal(size=len(who)), a, b)
    columns = {"participant": who, "item_a": a, "item_b": b, "chosen": chosen}
    return ("n" + pd.DataFrame(columns).astype(str)).assign(dimension="arousal")


def seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def measure(participants):
    frame = simulated(participants)
    upload = Upload("answers.csv", frame.to_csv(index=False).encode())
    dataset = read_comparisons(upload)
    jobs = {
        "read CSV": (lambda: read_comparisons(upload), lambda: pd.read_csv(io.BytesIO(upload.data))),
        "write CSV": (lambda: list(csv_chunks(*frame_rows(frame))), lambda: frame.to_csv(index=False)),
        "write xlsx": (
            lambda: list(xlsx_chunks({"answers": frame_rows(frame)})),
            lambda: frame.to_excel(io.BytesIO(), index=False, engine="openpyxl"),
        ),
        "fit and score everybody": (lambda: list(score_rows(all_scores(fit_dataset(dataset)))), None),
    }
    for name, (ours, peer) in jobs.items():
        taken = seconds(ours)
        ratio = f"{taken / seconds(peer):.1f} times pandas" if peer else ""
        print(f"{len(frame):>8,} answers  {name:<24}{taken:6.2f} CPU s  {ratio}")


if __name__ == "__main__":
    with threadpool_limits(1):
        for participants in (100, 1000):
            measure(participants)

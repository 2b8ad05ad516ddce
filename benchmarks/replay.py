"""How many answers the default method needs, in replay.

    python -m benchmarks.replay PART [SET ...] [--effort 1] [--first-seed 1000] [--people N]

`plain` sets the default against the plain baseline and against random pairs, over three budgets. `paper` sets
half the answers, and a third as grades, against the paper's method. `grades` counts real grades against
choices. `--effort` multiplies the seeds, and `--people` takes so many of a set's listeners in each run.
"""

import argparse
from dataclasses import replace

import numpy as np

from antiphon import Panel
from antiphon.analysis.replay import BASELINES, Respondent, interview, refitted, replay
from antiphon.engine.observations import Observations
from antiphon.parallel import fan_out
from antiphon.workflows.load import load_dataset
from antiphon.workflows.replay import REFERENCE_SHARE
from benchmarks.listeners import data, real_cases, simulated_case
from benchmarks.plain import Plain

SEEDS = {"envirosound": 20, "soundquality": 20, "lightfield": 5, "songs20": 200, "songs200": 5}
BUDGETS = {"envirosound": (5, 10, 20), "soundquality": (2, 4, 10), "lightfield": (4, 9, 24)}


def panels(name, options, scale="binary"):
    """Each line's label, its (case, seed) runs, and the number of pairs."""
    seeds = range(options.first_seed, options.first_seed + max(round(SEEDS[name] * options.effort), 2))
    if name.startswith("songs"):
        n = int(name.removeprefix("songs"))
        return [(name, [(simulated_case(n, seed, scale), seed) for seed in seeds], n * (n - 1) // 2)]

    def runs(case):
        orders = (np.random.default_rng(seed).permutation(len(case.answers)) for seed in seeds)
        some = ([case.answers[p] for p in order[: options.people]] for order in orders)
        return [(replace(case, answers=answers), seed) for answers, seed in zip(some, seeds, strict=True)]

    cases = real_cases(name)
    if name == "lightfield":
        pairs = int(np.median([pairs for _, pairs in cases.values()]))
        return [(name, [run for case, _ in cases.values() for run in runs(case)], pairs)]
    return [(label, runs(case), pairs) for label, (case, pairs) in cases.items()]


def replay_plain(case, count, seed):
    """As `replay`, with the same people in the same order and the same pairs hidden."""
    rng, n = np.random.default_rng(seed), case.n_items
    respondents = [Respondent(case.answers[p], n, rng) for p in rng.permutation(len(case.answers))]
    model, given = Plain(n), []
    for respondent in respondents:
        model, offered = refitted(model, given), respondent.offered

        def pick(answers, model=model, offered=offered):
            asked = (offered[:, None] == answers.pairs).all(2).any(1)
            values = model.posterior(answers).evoi(*offered.T) + 1e-9 * rng.random(len(offered))
            return offered[np.where(asked, -1, values).argmax()].tolist()

        given.append(interview(pick, respondent.grade, min(count, len(offered))))
    model = model.fitted(given)
    return np.mean([respondent.score(model.member(p)) for p, respondent in enumerate(respondents)], axis=0)


def _run(task):
    case, arm, count, seed = task
    return replay_plain(case, count, seed) if arm == "plain" else replay(*task)


def scores(runs, arm, count):
    """(runs, 2): error and log-loss."""
    return np.array(fan_out(_run, [(case, arm, count, seed) for case, seed in runs], what=arm))


def plain(options):
    for name in options.sets or BUDGETS:
        for label, runs, _ in panels(name, options):
            print(
                f"{label}, {len(runs)} runs: log-loss at {BUDGETS[name]} answers, mean, less the baseline's"
            )
            baseline = None
            for arm in ("plain", "panel", "live", "panel-random"):
                losses = np.array([scores(runs, arm, count)[:, 1] for count in BUDGETS[name]])
                baseline = losses if baseline is None else baseline
                gap = (losses - baseline).mean(0)
                print(
                    f"  {arm:14}{' '.join(f'{loss:.3f}' for loss in losses.mean(1))}  {losses.mean():.3f}"
                    f"  {gap.mean():+.4f} ± {gap.std(ddof=1) / len(gap) ** 0.5:.4f}",
                    flush=True,
                )


def paper(options):
    def show(runs, arm, count, kind="answers"):
        each = scores(runs, arm, count)
        (error, loss), spread = each.mean(0), each[:, 0].std(ddof=1) / len(runs) ** 0.5
        print(f"  {arm:14}{count:4} {kind:8}{error:.3f} ± {spread:.3f} ({loss:.3f})", flush=True)

    for name in options.sets or SEEDS:
        for label, runs, pairs in panels(name, options):
            reference = 400 if pairs > 1000 else round(REFERENCE_SHARE * pairs)
            print(f"{label}, {len(runs)} runs: error ± standard error (log-loss)")
            for arm in BASELINES:
                show(runs, arm, reference)
            show(runs, "live", reference // 2)
            if name.startswith("songs"):
                show(panels(name, options, "graded")[0][1], "live", reference // 3, "grades")


def _grades_and_choices(task):
    """The consensus of some comparisons, and how well it foretells the side that the others took."""
    seed, counts = task
    dataset = load_dataset(data() / "likability" / "comparisons.csv")
    people, n = list(dataset.observations(dataset.dimensions[0]).values()), len(dataset.items)
    who = np.repeat(np.arange(len(people)), [len(one.a) for one in people])
    every, rng = Observations(*map(np.concatenate, zip(*people, strict=True))), np.random.default_rng(seed)
    # Made to choose, someone who hears a tie tosses a coin.
    forced = every._replace(
        grades=np.where(every.grades, np.sign(every.grades), rng.choice([-1, 1], len(who)))
    )
    order, results = rng.permutation(len(who)), []
    hidden = every.take(order[max(counts.values()) :]).wins()
    for scale, count in counts.items():
        answers, known = every if scale == "graded" else forced, order[:count]
        given = [answers.take(known[who[known] == person]) for person in np.unique(who[known])]
        right = Panel(n, answers=scale).fitted(given).consensus().probability(*hidden)
        results.append([np.mean(right < 0.5), -np.log(right).mean()])
    return results


def grades(options):
    counts, seeds = {"graded": 80, "binary": 100}, round(200 * options.effort)
    tasks = [(options.first_seed + seed, counts) for seed in range(seeds)]
    results = np.array(fan_out(_grades_and_choices, tasks, what="likability"))
    print(f"likability, {seeds} runs: error (log-loss) on the other comparisons")
    for (scale, count), (error, loss) in zip(counts.items(), results.mean(0), strict=True):
        print(f"  {count} {scale}: {error:.4f} ({loss:.4f})")
    print("  standard errors of the differences:", (np.diff(results, axis=1).std(0) / seeds**0.5).round(4))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (plain, paper, grades)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--people", type=int)
    arguments = parser.parse_args()
    parts[arguments.part](arguments)

"""Large catalogues and large panels: time, memory, and how near the search comes to the best pair.

python -m benchmarks.catalogue [search] [growth] [fit]
"""

import resource
import sys
import time

import numpy as np
from threadpoolctl import threadpool_limits

from antiphon import Panel, PreferenceModel
from antiphon.engine.likelihood import ROUGH_ERROR
from benchmarks.engine import made_up, milliseconds


def models(features, others):
    return {"fixed": PreferenceModel(features), "default": Panel(len(features), features).fitted(others)}


def best_evoi(posterior):
    """By scoring every pair."""
    mean, variance, covariance = posterior.mean, posterior.variance, posterior.covariance
    rough = posterior.likelihood.rough_information(
        mean[:, None] - mean, abs(variance[:, None] + variance - 2 * covariance)
    )
    a, b = np.nonzero(np.triu(rough >= rough.max() - 2 * ROUGH_ERROR))
    keep = np.argsort(-rough[a, b])[:100_000]
    return posterior.evoi(a[keep], b[keep]).max()


def search(rng):
    print("The found pair's share of the best EVOI among 2,000 excerpts")
    shares = {"fixed": [], "default": []}
    for n_features in (2, 10, 130):
        features, [(winners, losers), *others] = made_up(2000, 300, n_features, rng, people=5)
        for name, model in models(features, others).items():
            for count in (0, 10, 60, 300):
                posterior = model.posterior(winners[:count], losers[:count])
                shares[name].append(posterior.evoi(*posterior.next_pair(rng=rng)) / best_evoi(posterior))
    for name, values in shares.items():
        print(f"  {name}: mean {np.mean(values):.2%}, least {min(values):.2%} of {len(values)} cases")


def growth(rng):
    print("Milliseconds from 300 answers to the next pair")
    times = {"fixed": [], "default": []}
    for n_items in (2000, 20_000):
        features, [answers, *others] = made_up(n_items, 300, 130, rng, people=5)
        for name, model in models(features, others).items():
            times[name].append(milliseconds(lambda m=model, a=answers: m.posterior(*a).next_pair(rng=rng), 3))
    for name, (small, large) in times.items():
        print(f"  {name}: {small:.0f} at 2,000 excerpts, {large:.0f} at 20,000, {large / small:.1f}-fold")
    print(
        f"  peak memory of this process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
    )


def fit(rng):
    print("From 100,000 answers to scores with their sds, with 20 features")
    for n_items, people in ((20, 1000), (200, 1000), (2000, 1000), (2000, 1), (20_000, 1000)):
        features, answers = made_up(n_items, 100_000 // people, 20, rng, people=people)
        started = time.process_time()
        # A lone participant's scores are their own, as in `antiphon fit`.
        panel = Panel(n_items, features, "panel" if people > 1 else "individual").fitted(answers)
        _ = (panel.consensus() if people > 1 else panel.member(0)).score_sd
        seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"  {n_items} excerpts, {people} people: {seconds:.1f} s; peak so far {peak / 1024:.0f} MB")


if __name__ == "__main__":
    with threadpool_limits(1):
        for part in (growth, search, fit):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(np.random.default_rng(0))

"""Over HTTP, simulated listeners with a known ranking are recovered, sooner by EVOI than by chance."""

import numpy as np
from scipy.stats import spearmanr
from sqlalchemy import update

from antiphon.analysis.simulation import Listener
from antiphon.engine.panel import Panel
from antiphon.storage.tables import participants
from antiphon.storage.tokens import token_hash
from tests.studies.support import Run, pair_in_hand

EXCERPTS, SEEDS = 16, 10


def recovery(site, client, slug, seed):
    """The rank correlation with the truth after each answer."""
    rng = np.random.default_rng(seed)
    listener = Listener(rng.permutation(np.linspace(-8, 8, EXCERPTS)))
    token = client.post(f"/api/studies/{slug}/participants").json()["token"]
    with site.database.write() as connection:
        connection.execute(update(participants).filter_by(token_hash=token_hash(token)).values(seed=seed))
    run, answers = Run(client, token=token), []

    def choose(step):
        a, b = pair_in_hand(site, run)
        answers.append((a, b) if listener.grade(a, b, rng) < 0 else (b, a))
        return "a" if answers[-1][0] == a else "b"

    run.finish(choose)
    model, pairs = Panel(EXCERPTS, None, "individual"), np.array(answers)
    return [
        spearmanr(model.posterior(*pairs[:n].T).mean, listener.scores)[0] for n in range(1, len(pairs) + 1)
    ]


def test_evoi_needs_fewer_answers_than_random_pairs(site, client, make_study):
    needed = {}
    for selection, comparisons in (("evoi", 45), ("random", 60)):
        make_study(
            EXCERPTS,
            slug=selection,
            selection=selection,
            comparisons=comparisons,
            dimensions=["arousal"],
            checks="none",
        )
        curve = np.mean([recovery(site, client, selection, seed) for seed in range(SEEDS)], axis=0)
        needed[selection] = np.argmax(curve >= 0.9) + 1
        assert curve[-1] >= 0.9
    print(f"Answers to a mean rank correlation of 0.9: {needed}")
    assert needed["evoi"] < needed["random"]

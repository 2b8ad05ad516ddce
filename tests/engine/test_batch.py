import numpy as np
import pytest

from antiphon.engine.batch import individual_leads, paper_leads
from antiphon.engine.individual import IndividualModel
from antiphon.engine.likelihood import Likelihood
from antiphon.engine.observations import Observations
from antiphon.engine.paper.model import PreferenceModel


def draw(rng, scores, count):
    a = rng.integers(len(scores), size=count)
    b = (a + rng.integers(1, len(scores), size=count)) % len(scores)
    won = scores[a] - scores[b] > rng.normal(scale=2**0.5, size=count)
    return np.where(won, a, b), np.where(won, b, a)


@pytest.mark.parametrize(("n_items", "width"), [(10, 3), (10, 0), (60, 3), (600, 3), (600, 0)])
@pytest.mark.parametrize("method", ["untuned", "paper", "individual"])
def test_a_batch_of_uneven_sets_predicts_what_each_model_would_alone(n_items, width, method):
    rng = np.random.default_rng(n_items)
    features = rng.normal(size=(n_items, width)) / 6**0.5
    scores = 3 * features.sum(1) + rng.normal(size=n_items)
    trainings = [
        Observations.checked(n_items, "binary", *draw(rng, scores, count))
        for count in (40, 0, 1, 3, 12, 17, 55, 70)
    ]
    pairs = [draw(rng, scores, count) for count in (1, 2, 9, 4, 4, 7, 30, 3)]
    if method == "individual":
        found = individual_leads(features, trainings, pairs, Likelihood())
    else:
        found = paper_leads(features, trainings, pairs, tuned=method == "paper")
    close = {"abs": 1e-6} if method == "untuned" else {"abs": 0.05, "rel": 0.01}
    for training, (first, second), leads in zip(trainings, pairs, found, strict=True):
        if method == "individual":
            mean = IndividualModel(features).posterior(training, Likelihood()).mean
        else:
            model, wins = PreferenceModel(features), training.wins()
            mean = (model.tuned(*wins) if method == "paper" else model).posterior(*wins).mean
        assert leads == pytest.approx(mean[first] - mean[second], **close)

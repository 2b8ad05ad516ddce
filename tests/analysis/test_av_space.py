import numpy as np
import pytest

from antiphon.analysis.av_space import default_axes, rankings, reference_values
from antiphon.judgements.facets import Facet
from tests.analysis.made_up import listened, of_wins


def test_reference_values_keep_the_order_and_lose_the_distances():
    np.testing.assert_allclose(
        reference_values(np.array([9, np.nan, -4, 0.1, 0.1, 0.2])), [1, np.nan, -1, -0.25, -0.25, 0.5]
    )


@pytest.mark.parametrize(
    ("dimensions", "axes"),
    [
        (["arousal", "tension", "valence"], ("valence", "arousal")),
        (["arousal", "warmth"], ("warmth", "arousal")),
        (["depth", "warmth"], ("depth", "warmth")),
        (["liking/a", "liking/b"], None),
        (["arousal"], None),
    ],
)
def test_default_axes(dimensions, axes):
    assert default_axes(Facet(*name.split("/")) for name in dimensions) == axes


def test_a_dissenter_keeps_their_own_ranking_and_unheard_excerpts_have_none():
    ranks = rankings(of_wins({"p": "ab bc", "q": "ab bc", "r": "cb ba"}, items="abcd"), "warmth")
    np.testing.assert_equal(ranks.loc[["p", "r"]].to_numpy(), [[1, 0, -1, np.nan], [-1, 0, 1, np.nan]])


@pytest.mark.parametrize("selection", ["first", "random", "voi", "evoi"])
def test_partial_models_approach_the_full_one(selection):
    dataset = listened(people=4)
    full = rankings(dataset, "arousal")
    few, most = (
        (rankings(dataset, "arousal", share, selection) - full).abs().mean(axis=None) for share in (0.1, 0.8)
    )
    assert few > most

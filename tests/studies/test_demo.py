from antiphon.judgements.facets import Cohort
from antiphon.studies.collected.dataset import open_dataset
from antiphon.studies.lookup import all_studies


def test_a_demo_of_ones_own_music_is_made_once_and_its_listeners_are_not_people(site, music, antiphon):
    for _ in range(2):
        result = antiphon("demo", music, "--no-serve")
        assert result.code == 0, result.err
    [study] = all_studies(site)
    assert f"/s/{study.slug}" in result.out
    assert open_dataset(study.slug).participants == ()
    listeners = open_dataset(study.slug, cohort=Cohort(simulated=True)).participants
    assert len(listeners) == 10
    assert all(name.startswith("simulated-") for name in listeners)

import pytest
from sqlalchemy import select

from antiphon.errors import ConflictError, InputError
from antiphon.jobs.worker import run_pending
from antiphon.storage.results import load_result, save_result, stamp_of
from antiphon.storage.tables import judgements, panel_fits
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.running import erasure
from antiphon.studies.running.enrolment import enrol_outside_data
from antiphon.studies.trials import panels
from antiphon.studies.versions import newest_version
from tests.studies.support import Run, by_pitch

pytestmark = pytest.mark.both_databases


def fits(site):
    with site.database.read() as connection:
        return {fit.id: fit.members for fit in connection.execute(select(panel_fits))}


def fits_used(site, participant_id):
    with site.database.read() as connection:
        theirs = select(judgements.c.panel_fit_id).filter_by(participant_id=participant_id)
        return list(connection.scalars(theirs.order_by(judgements.c.position)))


def take_part(site, client, **newcomer):
    run = Run(client, **newcomer)
    run.finish(by_pitch(site, run))
    run_pending(site)
    return run


def test_a_block_keeps_the_fit_it_began_with(site, client, make_study):
    make_study(dimensions=["arousal"])
    take_part(site, client)
    slow = Run(client)
    take_part(site, client)
    slow.finish()
    assert fits(site) == {1: [1], 2: [1, 3]}
    assert (fits_used(site, 1), fits_used(site, 2)) == ([None] * 5, [1] * 5)


def test_previews_simulated_and_excluded_participants_never_feed_the_panel(site, client, make_study):
    study = make_study(dimensions=["arousal"])
    run = take_part(site, client)
    for kind in ("preview", "simulated"):
        run.headers = {
            "Authorization": f"Bearer {enrol_outside_data(site, newest_version(site, study), kind)}"
        }
        run.reload()
        run.finish()
    take_part(site, client)
    with pytest.raises(InputError, match="reason"):
        erasure.exclude(site, 1, " ")
    erasure.exclude(site, 1, "Did not listen")
    run_pending(site)
    assert len(study_dataset(site, study).participants) == 1
    erasure.restore(site, 1)
    run_pending(site)
    assert list(fits(site).values()) == [[1], [1, 4], [4], [1, 4]]


def test_withdrawing_erases_answers_identity_fits_and_results(site, client, make_study, home):
    study = make_study(dimensions=["arousal"], recruiter={"exits": {"completed": "https://r.example/{id}"}})
    take_part(site, client, params={"id": "stays"})
    leaver = Run(client, params={"id": "planted-recruit"})
    client.put("/api/participant/problem", json={"text": "planted-report"}, headers=leaver.headers)
    clip = leaver.step["clips"][0]
    leaver.finish()
    run_pending(site)
    bystander = Run(client, params={"id": "bystander"})
    stamp = stamp_of(site.database, study.id)
    save_result(site.database, stamp, "scores", b"planted-result")

    last = client.delete("/api/participant", headers=leaver.headers).json()

    assert (last["outcome"], last["url"]) == ("withdrawn", "https://r.example/planted-recruit")
    later = client.delete("/api/participant", headers=leaver.headers).json()
    assert (later["outcome"], later["url"]) == ("withdrawn", None)
    assert fits(site) == {1: [1]}
    assert load_result(site.database, study.id, "scores") is None
    assert client.get(clip).status_code == 404
    assert len(study_dataset(site, study).comparisons) == 5
    assert not any(b"planted" in file.read_bytes() for file in home.glob("antiphon.sqlite*"))
    with pytest.raises(ConflictError, match="erased"):
        save_result(site.database, stamp, "scores", b"made before the erasure")
    again = client.post("/api/studies/test/participants", json={"params": {"id": "planted-recruit"}})
    assert again.json()["code"] == "already_enrolled"
    bystander.finish()
    assert fits_used(site, 3) == [2, 2, 1, 1, 1]


def test_an_exclusion_holds_for_the_next_block_without_waiting_for_a_refit(site, client, make_study):
    make_study(dimensions=["arousal"])
    take_part(site, client)
    take_part(site, client)
    erasure.exclude(site, 2, "Did not listen")
    Run(client).finish()
    assert fits(site) == {1: [1], 2: [1, 2]}
    assert fits_used(site, 3) == [1] * 5


def test_declining_consent_after_answering_takes_the_answers_out(site, client, make_study):
    study = make_study(dimensions=["arousal"], steps=["compare", "consent"])
    for agree in (True, False):
        take_part(site, client).answer({"agree": agree})
    run_pending(site)
    assert len(study_dataset(site, study).participants) == 1
    Run(client).finish()
    assert fits(site)[fits_used(site, 3)[0]] == [1]


def test_a_large_catalogue_keeps_few_fits_in_use_and_in_memory(site, client, make_study, monkeypatch):
    monkeypatch.setattr(panels, "_ROOM", 1)
    make_study(dimensions=["arousal"])
    lingering = []
    for _ in range(2):
        take_part(site, client)
        lingering.append(Run(client))
    take_part(site, client)
    assert list(fits(site)) == [1, 2]
    lingering[0].finish()
    run_pending(site)
    Run(client)
    assert list(fits(site)) == [1, 2, 3]
    assert len(panels._loaded) == 2

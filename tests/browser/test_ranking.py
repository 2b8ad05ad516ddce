# ruff: noqa: F811
from itertools import combinations, product

from playwright.sync_api import expect

from antiphon.formats.tables import Upload
from antiphon.studies.collected.importing import import_answers
from antiphon.studies.versions import newest_version
from tests.browser.chromium import PHONE, assert_accessible
from tests.browser.test_results import drawn, saved
from tests.studies.support import write_systems
from tests.web.admin.support import admin_page, sign_in_page  # noqa: F401


def test_the_ranking_plays_each_excerpt_and_gives_its_latex(admin_page, server, site, make_systems):
    page, study = admin_page, make_systems(3, 3, answers="graded")
    page.goto(f"{server}/admin/studies/test/ranking")
    expect(page.get_by_text("No answers yet")).to_be_visible()
    grid = newest_version(site, study).grid
    trials = product(range(6), grid.sources, combinations(grid.systems, 2))
    rows = "".join(f"p{who},{source},{b},{a},-2\n" for who, source, (a, b) in trials)
    table = Upload("t.csv", f"participant,source,system_a,system_b,grade\n{rows}".encode())
    import_answers(site, study, table, dimension="quality")
    page.get_by_role("link", name="Ranking").click()
    drawn(page, "systems-quality")
    expect(page.locator("tbody tr").first).to_contain_text(grid.systems[-1])
    expect(page.locator("tbody tr").first).to_contain_text("36 / 0 / 0")
    cells = drawn(page, "sources-quality").locator(".nsewdrag")
    cells.hover(position={"x": 12, "y": 12})
    expect(page.locator(".plot.playable")).to_be_visible()
    cells.click(position={"x": 12, "y": 12})
    expect(page.locator(".now-playing strong")).to_have_text(f"{grid.systems[-1]}/{grid.sources[0]}")
    page.wait_for_function("() => document.querySelector('.now-playing audio').currentTime > 0")
    assert b"\\toprule" in saved(page, page.get_by_role("link", name="LaTeX table"))
    assert b"sys2,sys1,2" in saved(page, page.get_by_role("link", name="CMOS (CSV)"))
    expect(page.locator(".for-a-paper")).to_contain_text("54 comparisons of 3 systems on 3 sources")
    assert_accessible(page)


def test_a_long_name_leaves_room_for_its_score(new_page, server, site, make_systems, tmp_path):
    long = "fastspeech2_hifigan_v1_ljspeech_finetuned_step_250000"
    write_systems(tmp_path / "systems" / "test", 1, 2, name=long + "/{source}.wav")
    study = make_systems(2, 2)
    rows = "".join(f"p{who},src{who % 2},{long},sys{who // 3},{long}\n" for who in range(6))
    table = Upload("t.csv", f"participant,source,system_a,system_b,chosen\n{rows}".encode())
    import_answers(site, study, table, dimension="quality")
    page = sign_in_page(new_page(**PHONE), site, server)
    page.goto(f"{server}/admin/studies/test/ranking")
    score = page.locator(".table td:nth-child(2)").first
    score.evaluate("cell => scrollBy(0, cell.getBoundingClientRect().top - 300)")
    expect(score).to_be_in_viewport(ratio=0.9)

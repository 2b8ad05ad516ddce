from itertools import combinations
from xml.etree import ElementTree

import numpy as np

from antiphon.formats.tables import Upload
from antiphon.studies.authoring.library import add_details
from antiphon.studies.collected.importing import import_answers
from tests.browser.chromium import PHONE, assert_fits
from tests.browser.test_results import drawn
from tests.web.admin.support import sign_in_page

BOXES = "each => each.map((one) => one.getBoundingClientRect().toJSON())"


def compared(site, study, count):
    rng = np.random.default_rng(0)
    rows = ["participant,dimension,winner,loser"]
    for dimension in ("arousal", "valence"):
        scores = 2 * rng.normal(size=count)
        for who in ("Anna", "Bernd", "Carl") * 60:
            pair = sorted(rng.choice(count, 2, replace=False), key=lambda item: rng.normal() - scores[item])
            rows.append(f"{who},{dimension},tone{pair[0]:02},tone{pair[1]:02}")
    import_answers(site, study, Upload("lab.csv", "\n".join(rows).encode()))


def overlap(one, other):
    # A line of text has a little room above and below its letters.
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return across > 0 and min(one["bottom"], other["bottom"]) - max(one["top"], other["top"]) > 2


def test_forty_titled_excerpts_are_readable_on_a_laptop_and_saved_with_their_owner(
    new_page, site, server, make_study
):
    study = make_study(40)
    compared(site, study, 40)
    page = sign_in_page(new_page(viewport={"width": 1366, "height": 700}), site, server)
    page.goto(f"{server}/admin/studies/test/space")
    assert "tone07" in drawn(page, "av-space").locator(".textpoint").all_text_contents()

    titles = "".join(
        f"tone{n:02},Beethoven - Sonata No. {n} - Allegro con brio (Brendel)\n" for n in range(40)
    )
    add_details(site, study.id, Upload("details.csv", f"item,Title\n{titles}".encode()))
    page.reload()
    figure = drawn(page, "av-space")
    labels, plot = figure.locator(".textpoint text"), figure.locator(".plot").bounding_box()
    assert len(set(labels.all_text_contents())) == 40
    assert any("No. 7" in label for label in labels.all_text_contents())
    boxes = labels.evaluate_all(BOXES)
    assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
    assert all(plot["x"] <= box["left"] and box["right"] <= plot["x"] + plot["width"] for box in boxes)
    assert page.evaluate("scrollY") + plot["y"] + plot["height"] <= 700

    page.goto(f"{server}/admin/studies/test/models?participant=Bernd")
    for name in ("ranking-arousal", "settling-arousal", "evoi-arousal"):
        with page.expect_download() as download:
            drawn(page, name).get_by_role("button", name="SVG").click()
        assert download.value.suggested_filename == f"{name}-Bernd.svg"
        assert (
            "Scores of Bernd, with the panel."
            in ElementTree.parse(download.value.path()).getroot().itertext()
        )

    phone = sign_in_page(new_page(**PHONE), site, server)
    phone.goto(f"{server}/admin/studies/test/models")
    figure = drawn(phone, "ranking-arousal")
    assert len(set(figure.locator(".ytick").all_text_contents())) == 40
    assert figure.locator(".nsewdrag").bounding_box()["width"] > 150
    assert_fits(phone)

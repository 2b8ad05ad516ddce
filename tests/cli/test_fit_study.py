"""A study and each of its exports are the same data to `fit`."""

import numpy as np
import soundfile

from antiphon.analysis.simulation import Listener
from antiphon.storage.site import open_site
from antiphon.studies.lookup import find_study
from antiphon.studies.running.simulated import run_simulated
from antiphon.studies.versions import newest_version

NAMES = ["007", "=1+1", "NA", "é #b"]


def test_a_study_and_its_exports_give_the_same_scores(antiphon, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    (tmp_path / "music").mkdir()
    for name in NAMES:
        soundfile.write(f"music/{name}.wav", 0.1 * rng.normal(size=8000), 8000)
    (tmp_path / "study.yaml").write_text("slug: t\naudio: music\ncomparisons: 5\nfeatures: none\n")
    assert antiphon("study", "create", "study.yaml", "--open").code == 0
    assert "no comparisons yet" in antiphon("fit", "t").err
    site = open_site()
    version, listener = newest_version(site, find_study(site, "t")), Listener(np.arange(4.0))
    for _ in range(3):
        run_simulated(site, version, {"arousal": listener, "valence": listener}, rng)

    def scores(*source):
        result = antiphon("fit", *source)
        assert result.code == 0, result.err
        assert "simulated listeners" in result.err
        return sorted(result.out.splitlines())

    expected = scores("t", "--simulated")
    assert len(expected) == 1 + 2 * 4 * len(NAMES)
    for file, kind in (("a.csv", "csv"), ("a.xlsx", "xlsx"), ("b.csv", "pwcmp")):
        assert antiphon("export", "t", "--simulated", "--format", kind, "--out", file).code == 0
        assert scores(file) == expected, kind

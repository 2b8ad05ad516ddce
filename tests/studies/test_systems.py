"""Setting up a study of systems."""

import shutil

import pytest

import antiphon
from antiphon.errors import InputError
from antiphon.judgements.origins import Origin
from antiphon.studies.authoring.arranging import arrange
from antiphon.studies.authoring.creation import apply_file
from antiphon.studies.authoring.grid_view import grid_view
from antiphon.studies.authoring.guessing import likely_grids
from antiphon.studies.authoring.lifecycle import open_study
from antiphon.studies.collected.dataset import open_dataset
from antiphon.studies.lookup import find_study
from antiphon.studies.study_file import parse_design, read_study_file
from antiphon.studies.versions import load_version, newest_version
from tests.studies.support import Run, pair_in_hand, write_systems


def test_a_version_knows_its_grid_and_asks_about_quality(site, make_systems):
    version = load_version(site, make_systems(3, 2, reference="sys1").version_id)
    grid = version.grid
    assert (grid.systems, grid.sources, grid.reference) == (("sys0", "sys1", "sys2"), ("src0", "src1"), 1)
    assert version.excerpts[grid.index[2, 1]].file_name == "sys2/src1.wav"
    assert [(each.name, each.question) for each in version.design.dimensions] == [
        ("quality", "Which sounds better?")
    ]
    assert version.features_key is None


def arranged(pattern, paths, reference=None, details=None):
    design = parse_design({"slug": "s", "systems": pattern, "reference": reference})
    names = {path: f"{path}.wav" for path in paths.split()}
    return list(arrange(design.systems, names, details or {}, design.reference, {}).values())


@pytest.mark.parametrize(
    ("pattern", "paths", "first"),
    [
        ("{system}/{source}", "out/a/1 out/b/1", ("a", "1")),
        (" {Source}\\{System}.wav", "s_1/a_b s_1/c", ("a_b", "s_1")),
        ("{system}/wavs/{source}", "a/wavs/1.5 b/wavs/1.5", ("a", "1.5")),
        ("{system}/{source}", "x/a/wavs/1 x/b/1", ("a", "1")),
        ("{system}/{source}", "a/outputs/audio/1 b/outputs/audio/1", ("a", "1")),
        ("{system}/{source}", "x/wav/1 x/mp3/1", ("wav", "1")),
        ("{system}/{source}", "baselines/a/1 b/1", ("a", "1")),
        ("{system}/{source}_*", "a/1_gen b/1_out", ("a", "1")),
        ("{system}/{system}-{source}", "a-1/a-1-s b/b-s", ("a-1", "s")),
        ("{system}/{source}/{source}", "x/a/song/bass x/b/song/bass_pred", ("a", "song/bass")),
        ("{system}/{source}/{source}", "a/s/s b/s/s", ("a", "s")),
        ("{source}/{system}/{source}", "song/a/bass song/b/bass", ("a", "song/bass")),
        ("{system}/{system}/{source}", "opus/6k/1 opus/12k/1 ref/1", ("opus/6k", "1")),
        ("{system}/{system}/{source}", "ref/1 opus/6k/1", ("ref", "1")),
        ("{system}/{system}/{source}", "x/ref/1 x/opus/6k/1", ("ref", "1")),
        ("{system}/{source}", "a/LJ-1_generated a/LJ-2_generated gt/LJ-1 gt/LJ-2", ("a", "LJ-1")),
        ("{system}/{source}", "a/1_gen a/2_gen a/3_gen b/1_gen b/2_gen b/3_gen gt/1 gt/2", ("a", "1")),
        ("{system}/{source}", "v2/v2_s_1_gen_e2e v2/v2_s_2_gen_e2e b/s_1.out b/s_2.out", ("v2", "s_1")),
        ("{system}/{source}", "a/s_1_mic a/s_2_mic b/s_1_mic b/s_2_mic", ("a", "s_1_mic")),
        ("{system}_{source}", "opus_6_s1 opus_6_s2 ref_s1 ref_s2", ("opus_6", "s1")),
        ("{system}_{source}", "opus_6_p_1 opus_6_q_2_b ref_p_1 ref_q_2_b", ("opus_6", "p_1")),
        ("{system}_{source}", "a_stim_1 a_stim_2 b_stim_1 b_stim_2", ("a", "stim_1")),
        (
            "stim_{source}_{system}",
            "stim_01_prop_55_16k stim_01_ref stim_02_prop_55_16k stim_02_ref",
            ("prop_55_16k", "01"),
        ),
    ],
)
def test_paths_name_systems_and_sources(pattern, paths, first):
    assert arranged(pattern, paths)[0] == first


def test_a_system_that_was_heard_keeps_the_name_of_its_folder():
    names, heard = {"1": "a/wavs/1.wav", "2": "b/1.wav"}, {"1": Origin("wavs", "1")}
    assert arrange("{system}/{source}", names, {}, None, heard)["1"] == heard["1"]


def test_what_was_heard_keeps_its_names_when_files_join():
    def after(pattern, heard, joining):
        names = {path: f"{path}.wav" for path in heard.split()}
        before = arrange(pattern, names, {}, None, {})
        cells = arrange(pattern, names | {path: f"{path}.wav" for path in joining.split()}, {}, None, before)
        assert before.items() <= cells.items()
        return cells[joining.split()[0]]

    vocoders = "a/1_gen a/2_gen b/1_out b/2_out"
    assert after("{system}/{source}", vocoders, "c/c_1") == ("c", "1")
    assert after("{system}/{source}", vocoders, "a/3 b/3") == ("a", "3")
    assert after("{system}/{source}", "a/s_1 a/s_2 b/s_1 b/s_2", "c/s_1_gen c/s_2_gen") == ("c", "s_1")
    assert after("{system}/{source}", "a/s b/s", "c/s_drums d/s_drums") == ("c", "s_drums")
    assert after("{system}/{system}/{source}", "x/ref/1 x/opus/6k/1", "lyra/3k/1") == ("lyra/3k", "1")


@pytest.mark.parametrize(
    "paths",
    [
        "a/s_vocals b/s_vocals c/s_drums d/s_drums",
        "vocals/s_vocals a/s_vocals drums/s_drums b/s_drums",
        "a/male_1 a/male_2 b/male_1 b/male_2 c/female_1 c/female_2 d/female_1 d/female_2",
        "a/1 a/2 a/3 b/1 b/2 b/long_1 b/long_2 c/long_1 c/long_2 d/3",
    ],
)
def test_sources_that_meet_as_written_keep_their_names(paths):
    assert ["/".join(cell) for cell in arranged("{system}/{source}", paths)] == paths.split()


def test_a_folder_named_after_its_stem_keeps_it_while_another_loses_a_mark():
    cells = arranged("{system}/{source}", "vocals/s_vocals drums/s_drums a/s_drums b/s_vocals c/s_vocals_gen")
    assert [source for _, source in cells] == ["s_vocals", "s_drums", "s_drums", "s_vocals", "s_vocals"]
    cells = arranged("{system}/{source}", "vocals/s_vocals drums/s_drums a/s_drums_gen a/s_vocals_gen")
    assert [source for _, source in cells] == ["s_vocals", "s_drums", "s_drums", "s_vocals"]


def test_two_systems_with_one_mark_meet_those_without():
    cells = arranged("{system}/{source}", "clean/1 noisy/1 a/1_enhanced b/1_enhanced")
    assert {source for _, source in cells} == {"1"}


@pytest.mark.parametrize(
    ("usual", "other"), [("en_#", "de_#"), ("#_p225", "#_p226"), ("s#_0dB", "s#_10dB"), ("#", "#_general")]
)
def test_other_words_tell_sources_apart(usual, other):
    paths = " ".join(f"a/{usual} b/{usual} c/{other}".replace("#", number) for number in "12")
    with pytest.raises(InputError, match=r"no other system has the source of c/.*Rename them"):
        arranged("{system}/{source}", paths)


def test_trapping_clips_are_not_made_to_meet_a_source():
    names = {path: f"{path}.wav" for path in ("a/1", "a/2", "b/1", "b/2", "traps/traps_1", "traps/traps_2")}
    cells = arrange("{system}/{source}", names, {}, None, {}, ["traps/traps_1", "traps/traps_2"])
    assert cells["traps/traps_1"].source == "traps_1"


@pytest.mark.parametrize(
    ("paths", "patterns"),
    [
        ("gt/1 gt/2 a/1_gen a/2_gen b/1_out b/2_out", ["{system}/{source}"]),
        ("ref/1 ref/2 a/6k/1 a/6k/2 b/6k/1 b/6k/2", ["{system}/{system}/{source}"]),
        ("gt/1 gt/2 gt/3 a/1 a/2", []),
        ("a/1 a/2 b/3 b/4", []),
        ("music/air music/gigue", []),
        ("song/ref song/opus", ["{source}/{system}"]),
    ],
)
def test_only_a_grid_that_looks_like_a_test_is_offered(paths, patterns):
    assert list(dict(likely_grids({path: f"{path}.wav" for path in paths.split()}, {}))) == patterns


def test_groups_that_never_meet_are_told_before_opening(site, tmp_path):
    for group in "ab":
        write_systems(tmp_path / "audio", 2, 1, 0.2, name=f"{group}{{system}}/{group}.wav")
    (tmp_path / "s.yaml").write_text('{slug: s, audio: audio, systems: "{system}/{source}"}')
    told = "2 groups that share no source, so they never meet: (asys0, asys1), (bsys0, bsys1)"
    assert told in "".join(antiphon.apply_study(tmp_path / "s.yaml")["warnings"])
    assert told in grid_view(site, find_study(site, "s")).problem


TWO_WAYS = "a_p_1 a_p_2 a_q_1 a_q_2 b_p_1 b_p_2 b_q_1 b_q_2"


@pytest.mark.parametrize(
    ("pattern", "paths", "reference", "cause"),
    [
        ("{system}/{source}", "a/1 b/1 stray", None, "does not fit stray.wav"),
        (
            "{system}_{source}",
            TWO_WAYS,
            None,
            "a_p_1.wav could be the system “a” and the source “p_1” or .* “a_p”",
        ),
        ("{system}/{source}", "a/1 b/1 b/2", None, "no other system has the source of b/2.wav"),
        ("{system}/{source}", "a/1 a/2", None, "every file is of the system “a”"),
        ("{system}/{source}", "x/a/1 y/a/1 x/b/1", None, "x/a/1.wav and y/a/1.wav are both"),
        ("{system}/{source}", "a/p1_1 a/p1_2 b/p2_1 b/p2_2", None, "no other system has the source"),
        (
            "{system}/{source}",
            "gt/x/bass gt/y/bass a/x/bass a/y/bass",
            "gt",
            r'named. "{system}/{source}/{source}" would fit, with the systems a, gt.$',
        ),
        ("{system}/{system}-{source}", "a/a-1 b/a-1", None, "does not fit b/a-1.wav"),
        ("{system}/{source}", "natural/1 b/1", "Natural", "no system “Natural”. Did you mean “natural”"),
        ("{system}/{source}", "1/ref 1/b 2/ref 2/b", "ref", "wrong way round"),
        ("{system}/{source}", "ref/1 a/1 a/2 b/2", "ref", "“ref” has no version of 2"),
        ("details", "a b", None, "details give no system or no source"),
        ("{system}", "", None, "should say where"),
        ("{system}{source}", "", None, "something between"),
        (None, "", "ref", "needs `systems` too"),
    ],
)
def test_what_makes_no_study_of_systems_is_named(pattern, paths, reference, cause):
    with pytest.raises(InputError, match=cause):
        arranged(pattern, paths, reference)


def test_a_pattern_without_quotes_is_explained():
    with pytest.raises(InputError, match="Put the pattern in quotes"):
        read_study_file("slug: s\nsystems: {system}/{source}\n", "s.yaml")


def test_the_reference_settles_an_ambiguous_split():
    assert arranged("{system}_{source}", TWO_WAYS, "a_p")[0] == ("a_p", "1")


def test_practice_pairs_share_their_source(site, client, make_systems):
    grid = load_version(
        site, make_systems(2, 5, steps=[{"practice": {"pairs": 6}}, "compare"]).version_id
    ).grid
    run = Run(client)
    for _ in range(6):
        a, b = pair_in_hand(site, run)
        assert a != b and grid.source_of[a] == grid.source_of[b]
        run.answer({"choice": "a"})


def test_details_name_systems_and_stay_with_the_version(site, tmp_path):
    write_systems(tmp_path / "audio", 2, 1, name="{system}{source}.wav")
    (tmp_path / "d.csv").write_text(
        "file,System,source,text\nsys0src0.wav,a,s,Hello\nsys1src0.wav,b,s,Hello\n"
    )
    (tmp_path / "s.yaml").write_text("slug: s\naudio: audio\ndetails: d.csv\nsystems: details\n")
    study = apply_file(site, tmp_path / "s.yaml", "me").study
    version = open_study(site, study.id)
    assert [(each.system, each.source, each.details["text"]) for each in version.excerpts] == [
        ("a", "s", "Hello"),
        ("b", "s", "Hello"),
    ]
    (tmp_path / "d.csv").write_text((tmp_path / "d.csv").read_text().replace("Hello", "Goodbye"))
    apply_file(site, tmp_path / "s.yaml", "me")
    assert open_study(site, study.id).excerpts[0].details["text"] == "Goodbye"


def test_a_system_joins_and_leaves_a_running_study(site, client, tmp_path, antiphon):
    audio, file = write_systems(tmp_path / "audio", 3, 2, seconds=3), tmp_path / "s.yaml"
    file.write_text(
        'slug: test\naudio: audio\nsystems: "{system}/{source}"\nexcerpt: 2\nlistening: 0\nsteps: [compare]\n'
    )
    assert antiphon("study", "apply", file, "--open").code == 0
    Run(client).finish()
    before = newest_version(site, find_study(site, "test"))
    answers = len(open_dataset("test").judgements)

    write_systems(audio, 1, 2, seconds=2.5, name="late/{source}.wav")
    joined = antiphon("study", "apply", file, "--open")
    assert joined.code == 0, joined.err
    assert "4 systems (late, sys0, sys1, sys2) and 2 sources" in antiphon("study", "status", "test").out
    after, dataset = newest_version(site, find_study(site, "test")), open_dataset("test")
    assert after.grid.systems == ("late", "sys0", "sys1", "sys2")
    assert {each.clip for each in before.excerpts} < {each.clip for each in after.excerpts}
    assert len(dataset.judgements) == answers > 0 and not dataset.notes
    Run(client).finish()

    shutil.rmtree(audio / "sys0")
    assert antiphon("study", "apply", file, "--open").code == 0
    dataset = open_dataset("test")
    assert dataset.origins["sys0/src1"] == ("sys0", "src1")

    file.write_text(file.read_text().replace("{system}/{source}", "{source}/{system}"))
    assert "participants have heard" in antiphon("study", "apply", file).err


def test_a_draft_counts_its_anchors_among_excerpts_as_among_systems(site, tmp_path):
    write_systems(tmp_path / "audio", 2, 2, 0.2)
    file = tmp_path / "study.yaml"
    file.write_text(
        '{slug: test, audio: audio, systems: "{system}/{source}", reference: sys0, steps: [mushra]}'
    )
    status = antiphon.apply_study(file)
    assert (status["excerpts"], len(status["systems"]), status["sources"]) == (8, 4, 2)

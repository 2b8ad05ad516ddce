import numpy as np
import pytest

from antiphon.errors import InputError
from antiphon.formats.writing import write_table
from antiphon.tracking.reading.curves import deam_table, read_curves
from antiphon.tracking.reading.frame_features import read_frames

NAN = np.nan


@pytest.fixture
def saved(tmp_path):
    def save(text, name="arousal.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "song_id,sample_500ms,sample_1000ms,sample_1500ms\n7,0.25,-0.5\n",
        "Ratings\n\nSong ID;Sample_500ms;Sample_1000ms\n7;0,25;-0,5\n",
        "item,time_s,arousal\n7,1,-0.5\n7,0.5,0.25\n",
        "Item\tTime (ms)\tValue\n7.mp3\t500\t0.25\n7.mp3\t1000\t-0.5\n",
        "musicId,frameTime,Arousal(mean),Arousal(std)\n7,0.5,0.25,9\n7,1.0,-0.5,9\n",
        "participant,item,dimension,time_s,value,scored\n"
        "a,7,Arousal,0,9,FALSE\na,7,Arousal,0.5,0.5,TRUE\nb,7,arousal.,0.5,0,TRUE\nb,7,arousal,1,-0.5,TRUE\n",
    ],
)
def test_every_layout_gives_the_same_curve(saved, text):
    np.testing.assert_equal(read_curves([saved(text)]), {"arousal": {"7": [NAN, 0.25, -0.5]}})


def test_a_folder_of_raters_files_is_averaged(saved, tmp_path):
    saved("WorkerId,sample_0ms,sample_500ms\nw1,0,1\nw2,1,1\n", "valence/2.csv")
    saved("sample_0ms,sample_500ms\n0,0\n-1,0\n", "valence/3.csv")
    np.testing.assert_equal(read_curves([tmp_path]), {"valence": {"2": [0.5, 1], "3": [-0.5, 0]}})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("item,time_s,arousal\na,0,1\na,0,2\n", "line 3.*add a participant column"),
        ("item,time,arousal\na,15000,1\n", "line 2.*time_ms"),
        ("item,time_s,arousal\na,-1,1\n", "line 2"),
        ("item,time_s,arousal\na,0,high\n", "line 2.*not a number"),
        ("item,arousal\na,1\n", "no column of times"),
        ("item,time_s,note\na,0,fine\n", "no column of ratings"),
        ("song_id,sample_0ms\n1,0\n1,1\n", "twice"),
        ("title,sample_0ms\nx,0\n", "no song_id column"),
        ("song_id,sample_0ms\n1,NA\n", "no ratings"),
        ("a,b\n1,2\n", "not a table of curves"),
    ],
)
def test_bad_curves_are_named(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_curves([saved(text)])


def test_a_file_of_deviations_is_not_taken_for_ratings(saved):
    with pytest.raises(InputError, match="spread"):
        read_curves([saved("song_id,sample_0ms\n1,0.2\n", "arousal_cont_std.csv")])


def test_deams_layout_is_written_and_read_back(tmp_path):
    curves = {"=a": np.array([NAN, NAN, 0.5, 0.25]), "b": np.array([NAN, -1.0])}
    header, rows = deam_table(curves)
    assert header == ["song_id", "sample_500ms", "sample_1000ms", "sample_1500ms"]
    write_table(tmp_path / "tension.csv", header, rows)
    np.testing.assert_equal(read_curves([tmp_path / "tension.csv"]), {"tension": curves})


def test_deam_and_opensmile_as_published(real_data):
    curve = read_curves([real_data / "deam" / "arousal.csv"])["arousal"]["2"]
    assert np.isnan(curve[:30]).all()
    assert (len(curve), curve[30], curve[-1]) == (90, -0.109386, -0.2670908)
    columns, songs = read_frames(real_data / "formats" / "opensmile_frames.csv")
    assert (len(columns), columns[0]) == (260, "F0final_sma_stddev")
    assert songs["opensmile_frames"][1, 0] == 130.11443469452405


def test_frames_come_to_two_hertz_and_columns_are_matched_by_name(saved, tmp_path):
    saved("name;frameTime;rms;zcr\n'unknown';0;1;0\n'unknown';0.25;3;0\n'unknown';0.5;5;1\n", "fast.csv")
    saved("frameTime,zcr,rms\n0.5,0,2\n1.5,1,4\n", "slow.csv")
    columns, songs = read_frames(tmp_path)
    assert columns == ("rms", "zcr")
    np.testing.assert_equal(songs, {"fast": [[2, 0], [5, 1]], "slow": [[3, 0.5], [2, 0], [2, 0], [4, 1]]})


def test_ratings_are_never_read_as_features(saved):
    table = saved("item,time_s,rms,Arousal,tension,tension_sd\na,0,1,2,3,4\nb,0,5,6,7,8\n")
    np.testing.assert_equal(read_frames(table, ratings=["tension"]), (("rms",), {"a": [[1]], "b": [[5]]}))


def test_bad_frames_are_named(saved, tmp_path):
    saved("frameTime;rms\n0;1\n", "a.csv")
    saved("frameTime;zcr\n0;1\n", "b.csv")
    with pytest.raises(InputError, match="different features: 'rms', 'zcr'"):
        read_frames(tmp_path)
    with pytest.raises(InputError, match=r"line 3.*add an item column"):
        read_frames(saved("frameTime;rms\n0;1\n0;2\n"))


def test_letter_case_makes_no_second_song(saved):
    table = saved("item,time_s,rms,arousal\nwaltz,0,1,1\nWALTZ,0.5,2,0\nwaltz.wav,1,3,1\n")
    np.testing.assert_equal(read_frames(table), (("rms",), {"waltz": [[1], [2], [3]]}))
    other = saved("rater,item,time_s,arousal\nb,Waltz,0,0\nB,Waltz,0.5,0\n", "more.csv")
    np.testing.assert_equal(read_curves([table, other])["arousal"], {"waltz": [0.5, 0, 1]})


def test_a_column_of_failed_formulas_is_not_left_out(saved):
    table = saved("item,time_s,rms,tension\na,0,1,#DIV/0!\na,0.5,2,#DIV/0!\n")
    for read in (read_frames, lambda path: read_curves([path])):
        with pytest.raises(InputError, match=r"line 2: '#DIV/0!' in column 'tension'"):
            read(table)


def test_rejected_work_is_no_part_of_a_curve(saved):
    rows = "a,0,p,Approved,1\na,0.5,p,Approved,0\na,0,q,Rejected,-1\na,0.5,q,Rejected,-1\n"
    path = saved(f"item,time_s,WorkerId,AssignmentStatus,arousal\n{rows}")
    assert read_curves([path])["arousal"]["a"].tolist() == [1, 0]


def test_frames_from_opensmile_in_python(saved):
    rows = "a.wav,0 days,0 days 00:00:00.5,1\na.wav,0 days 00:00:00.500000,0 days 00:00:01,2\n"
    names, songs = read_frames(saved(f"file,start,end,rms\n{rows}"))
    assert (names, songs["a"].tolist()) == (("rms",), [[1], [2]])


def test_frame_files_of_one_name_keep_their_folders(saved, tmp_path):
    for name in ("happy/01.csv", "sad/01.csv"):
        saved("frameTime,rms\n0,1\n", name)
    assert list(read_frames(tmp_path)[1]) == ["happy/01", "sad/01"]

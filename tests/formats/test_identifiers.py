import pytest

from antiphon.formats.audio_sources import AUDIO_ENDINGS
from antiphon.formats.identifiers import match_names


@pytest.mark.parametrize("ending", AUDIO_ENDINGS)
def test_a_table_may_name_any_audio_file_that_can_be_read(ending):
    assert match_names([f"music/blues.01{ending.upper()}"], ["blues.01", "other"]) == ["blues.01"]


@pytest.mark.parametrize(
    ("names", "known", "matched"),
    [
        (["set/happy/01.wav", "set\\Sad\\1.wav"], ["happy/01", "sad/01"], ["happy/01", "sad/01"]),
        (
            ["happy/01", "sad/01"],
            ["set/sad/01.wav", "set/happy/01.wav"],
            ["set/happy/01.wav", "set/sad/01.wav"],
        ),
        (["set/happy/01.wav", "set/sad/01.wav"], [], ["happy/01", "sad/01"]),
        (["01.wav", "DC.wav"], ["happy/01", "sad/01", "AC/DC"], ["01", "DC"]),
        (["https://example.org/a/so%20what.mp3?dl=1"], ["So What"], ["So What"]),
    ],
)
def test_folders_tell_files_of_one_name_apart(names, known, matched):
    assert match_names(names, known) == matched

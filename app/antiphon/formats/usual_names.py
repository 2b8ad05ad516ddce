"""What people and other tools call the columns of a table of comparisons, the likeliest first."""

import re
from collections.abc import Iterable, Mapping

from antiphon.formats.cells import words
from antiphon.formats.identifiers import PARTICIPANT_COLUMNS

_THINGS = (
    *("item", "excerpt", "condition", "stimulus", "stim", "player", "clip", "sound", "song", "track"),
    *("option", "file", "audio", "object", "system", "model", "sample"),
)
SIDES = {"a": "b", "1": "2", "left": "right", "l": "r", "first": "second"}
PAIRS = [
    *((f"{thing}_{a}", f"{thing}_{b}") for thing in _THINGS for a, b in ("ab", "12", ("left", "right"))),
    *((f"left_{thing}", f"right_{thing}") for thing in _THINGS),
    *(("a", "b"), ("left", "right"), ("first", "second")),
]
TEXT_MARK = "id:"
"""Before names in pwcmp's layout, where MATLAB would read them as numbers."""
DIMENSIONS = ("dimension", "attribute", "criterion")
PERHAPS_DIMENSIONS = ("question", "scale", "aspect", "measure")
SCALES = {"naturalness", "similarity", "intelligibility", "quality", "effort", "sig", "bak", "ovrl", "cmos"}
"""Names of dimensions that are often rated side by side."""
SYSTEMS = (
    *("system", "system_id", "system_name", "model", "codec", "algorithm", "method", "condition"),
    *("condition_num", "condition_name"),
)
SOURCES = ("source", "source_id", "sentence", "sentence_id", "utterance", "utterance_id", "utt", "utt_id")
PROMPTS = ("prompt_id", "question_id")
"""Sources too, but only beside systems: elsewhere they number a survey's questions."""
FILES = ("file", "file_name", "short_file_name", "file_url", "audio_url", "sound")
RATED = ("item", "excerpt", "stimulus", "sample", *FILES, "clip", "track", "song")
"""What was rated or, beside a column of systems, the source."""
SETTINGS = {"kbps", "bitrate", "kbit", "snr", "version", "setting", "variant", "checkpoint"}
"""Words for what makes variants of a system."""
OF_FILES_AND_ANSWERS = {
    *("source", "sentence", "utterance", "prompt", "text", "piece", "song", "track", "clip", "excerpt"),
    *("stimulus", "stim", "file", "filename", "wav", "url", "path", "duration", "position", "order"),
    *("win", "wins", "votes", "count", "n", "score", "rating", "chosen", "selected", "confidence"),
    *("play", "plays", "played", "replays", "listens", "listened", "heard", "time", "rt"),
    *("q", "question", "answer", "response", "familiarity", "familiar", "liking"),
}
"""Words for what a side played, or for how it was answered."""
SCORES = ("score", "rating", "mos", "dmos", "opinion_score")
PERHAPS_SCORES = ("vote", "response", "answer")
REFERENCES = ("reference", "hidden_reference", "ref", "hidden_ref", "original", "orig")
"""Names of a system."""
CHOICES = (
    *("chosen", "choice", "winner", "selected", "selection", "preferred", "response", "answer"),
    *("preference", "outcome", "result", "label", "vote", "button_pressed", "key_press"),
)
A_CHOSEN = ("is_a_selected", "a_selected", "selected_a", "a_chosen", "chose_a", "a_won")
GRADES = ("grade", "cmos")
ANSWERS = (*CHOICES, *A_CHOSEN, *GRADES)
WINS = [
    *((f"{word}_{a}", f"{word}_{b}") for word in ("win", "wins", "votes") for a, b in SIDES.items()),
    *((f"{a}_{word}", f"{b}_{word}") for word in ("wins", "votes") for a, b in SIDES.items()),
    ("winner_model_a", "winner_model_b"),
]
PERHAPS_WINS = [
    *((f"{word}_{a}", f"{word}_{b}") for word in ("count", "n") for a, b in SIDES.items()),
    ("wins", "losses"),
]
TIE_FLAGS = (
    *("tie", "tied", "draw", "is_tie", "is_tied", "was_tie", "is_draw"),
    *("no_preference", "no_difference", "ties", "draws"),
)
TIE_WORDS = {"tie", "ties", "tied", "draw", "draws", "equal", "same", "neither", "both", "undecided"}
_NO_PREFERENCE = {
    "nopreference",
    "nopref",
    "nodifference",
    "nodiff",
    "aboutthesame",
    "indifferent",
    "canttell",
}
_OF_COUNTING = {
    *("n", "num", "number", "of", "count", "counts", "total", "votes", "answers", "responses"),
    *("win", "wins", "winner", "is", "was", "good", "bad", "bothbad"),
}
COUNTS = ("count", "counts", "weight", "weights")
PERHAPS_COUNTS = ("wins", "n", "freq", "frequency", "times", "votes", "number", "num", "total")
NUMBER_OF_ANSWERS = re.compile(
    r"(n|num|number|times|total)(of)?(votes|wins|answers|responses|trials|judge?ments|chosen|listeners|raters)"
    r"|(vote|win|answer|response|choice)s?counts?"
)
EXPECTED = (
    *(name for pair in (*PAIRS, *WINS) for name in pair if len(name) > 1),  # A and B stand in data rows too
    *(*PARTICIPANT_COLUMNS, *DIMENSIONS, *ANSWERS, "loser", "comparisons"),
    *("hit_id", "assignment_status", "choice_reference", "choice_answer"),
    *("system", "source", "score", "rating", "correct", "rating_stimulus", "rating_score", "stimuli_rating"),
)


def counts_ties(column: str, *also: str) -> bool:
    """As `n_ties` does, and `same_genre` or `tie_rate` does not. The name may `also` hold these words."""
    own = [word for word in words(column) if word not in _OF_COUNTING and word not in also]
    return "".join(own) in _NO_PREFERENCE or (bool(own) and TIE_WORDS.issuperset(own))


def twins(columns: Iterable[str], sides: Mapping[str, str] = SIDES) -> list[tuple[str, str]]:
    """The pairs of columns whose names differ only in a side, such as url_left and url_right."""
    titles = {words(column): column for column in columns}
    return [
        (column, other)
        for key, column in titles.items()
        for at, word in enumerate(key)
        if word in sides and (other := titles.get((*key[:at], sides[word], *key[at + 1 :])))
    ]


def has_a_third(second: str, columns: Iterable[str]) -> bool:
    """As system_b has in system_c."""
    return second in dict(twins(columns, {"b": "c", "2": "3"}))

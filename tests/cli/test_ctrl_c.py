import signal
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from sqlalchemy import delete, event, insert

from antiphon.cli.commands import demo
from antiphon.storage.audit import read_log
from antiphon.storage.tables import secrets
from antiphon.studies.authoring import creation, lifecycle, opening

PROCESS = """
import atexit, logging, signal, sys, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
def press(): signal.raise_signal(signal.SIGINT)
def caught(then):
    try: press()
    except KeyboardInterrupt as error: then(error)
def wrap(error): raise ImportError("initialization failed") from error
def log(error): logging.getLogger("pool").exception("Exception during reset"); raise error
def show(error): sys.excepthook(type(error), error, error.__traceback__); wrap(error)
def importing(module, act):
    sys.addaudithook(lambda event, details: event == "import" and details[0] == module and act())
{}
sys.argv[1:] = ["study", "list"]
from antiphon.__main__ import run
run()
"""


@pytest.mark.parametrize(
    ("moment", "code"),
    [
        ("importing('typer', press)", 130),
        ("importing('sqlalchemy', press)", 130),
        *((f"importing('sqlalchemy', lambda: caught({then}))", 130) for then in ("wrap", "log", "show")),
        ("atexit.register(press)", 0),
        ("threading.Thread(target=lambda: (threading.main_thread().join(), press())).start()", 0),
    ],
)
def test_ctrl_c_prints_no_traceback(moment, code):
    run = subprocess.run([sys.executable, "-c", PROCESS.format(moment)], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (code, "")


@pytest.fixture
def study_file(tmp_path):
    (tmp_path / "music").mkdir()
    for pitch in range(1, 5):
        soundfile.write(tmp_path / f"music/{pitch}.wav", 0.1 * np.sin(np.arange(44100) * pitch / 20), 44100)
    file = tmp_path / "study.yaml"
    file.write_text("{slug: s, title: S, audio: music, dimensions: [arousal], comparisons: 3}")
    return file


@pytest.fixture
def interrupted(antiphon, monkeypatch):
    """The last line of a command that gets Ctrl+C as a function returns."""

    def run(module, name, *words):
        function = getattr(module, name)

        def then_press(*arguments, **options):
            function(*arguments, **options)
            signal.raise_signal(signal.SIGINT)

        with monkeypatch.context() as patch:
            patch.setattr(module, name, then_press)
            result = antiphon(*words)
        assert result.code == 130
        assert result.err.count("Interrupted") == 1
        return result.err.splitlines()[-1]

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield run
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    ("module", "after", "told"),
    [
        (creation, "build_version", "No study was created, opened, paused or closed."),
        (creation, "create_study", "“s” is a draft."),
        (opening, "open_study", "“s” is open, at version 1."),
    ],
)
def test_an_interrupted_creation_says_how_far_it_came(interrupted, study_file, module, after, told):
    assert interrupted(module, after, "study", "create", study_file, "--open") == f"Interrupted. {told}"


def test_an_interrupted_change_of_state_or_version_is_told_and_logged(
    site, antiphon, interrupted, study_file
):
    antiphon("study", "create", study_file, "--open")
    study_file.write_text(study_file.read_text().replace("comparisons: 3", "comparisons: 4"))
    antiphon("study", "apply", study_file)
    assert "No study was" in interrupted(opening, "approve", "study", "open", "s")
    assert "is open, at version 2" in interrupted(opening, "open_study", "study", "open", "s")
    assert "is paused" in interrupted(lifecycle, "set_state", "study", "pause", "s")
    logged = [each.action for each in read_log(site.database).entries]
    assert logged[:2] == ["paused the study", "opened the study"] and logged.count("opened the study") == 2


def test_a_demo_that_is_interrupted_once_made_is_said_to_be_open(interrupted, study_file):
    assert "is open" in interrupted(demo, "remark", "demo", study_file.parent / "music", "--no-serve")


def test_ctrl_c_during_a_statement_leaves_the_database_free_to_clean_up(site):
    def execute(cursor, statement, parameters, context):
        if "RETURNING" in statement:
            cursor.execute(statement, parameters)
            raise KeyboardInterrupt

    event.listen(site.database.engine, "do_execute", execute)
    # The traceback that is kept here holds the cursor, as it does during a clean-up.
    with pytest.raises(KeyboardInterrupt) as _kept, site.database.write() as connection:
        connection.execute(insert(secrets).values(name="x", value=b"").returning(secrets.c.name))
    assert site.database.change(delete(secrets).filter_by(name="x")) == 0

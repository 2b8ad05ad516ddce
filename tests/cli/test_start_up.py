"""What a command imports decides how soon it starts. benchmarks/even.py has the times."""

import subprocess
import sys

import pytest
from alembic.script import ScriptDirectory

from antiphon.resources import MIGRATIONS
from antiphon.storage.schema import revisions

FOR_ANALYSIS = {"pandas", "plotly", "sklearn", "av", "librosa", "openpyxl", "scipy.stats", "joblib"}
HEAVY = FOR_ANALYSIS | {"numpy", "scipy", "sqlalchemy", "pydantic", "fastapi", "rich", "alembic"}


def imported(code):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    run = subprocess.run([sys.executable, "-c", report + code], capture_output=True, text=True, check=True)
    return set(run.stderr.split())


def command(*words):
    return f"sys.argv[1:] = {list(words)}; from antiphon.cli.main import main; main()"


@pytest.mark.parametrize("code", ["import antiphon", command("--help")])
def test_help_and_the_package_import_nothing_heavy(code):
    modules = imported(code)
    assert "antiphon" in modules
    assert not modules & HEAVY


def test_listing_studies_imports_no_numerics_and_no_migrations(site):
    assert imported(command("study", "list")) & HEAVY == {"sqlalchemy", "pydantic"}


def test_the_server_starts_without_the_analyses(site):
    modules = imported("from antiphon.web.app import create_app; create_app()")
    assert "antiphon.engine.panel" in modules
    assert not modules & (FOR_ANALYSIS | {"alembic"})


def test_file_names_give_the_newest_migration():
    assert revisions()[-1] == ScriptDirectory(str(MIGRATIONS)).get_current_head()


def test_a_command_leaves_everything_in_the_database_file(home):
    imported(command("user", "add", "someone"))
    assert b"someone" in (home / "antiphon.sqlite").read_bytes()
    assert not list(home.glob("*-wal"))

"""The `antiphon` command."""

import atexit
import gc
import sys
from collections.abc import Callable, Iterable
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperGroup

from antiphon import __version__
from antiphon.cli.commands import (
    backup,
    demo,
    effects,
    evaluate,
    export,
    features,
    fit,
    predict,
    rank,
    replay,
    report,
    serve,
    simulate,
    study,
    track,
    user,
)
from antiphon.cli.installation import this_site
from antiphon.cli.terminal import interrupts_remembered
from antiphon.errors import AntiphonError

Command = Callable[..., None]


class CommandFamily(NamedTuple):
    """Commands under one word, such as `study open`."""

    name: str
    help: str
    commands: tuple[Command, ...]


COMMANDS: tuple[Command | CommandFamily, ...] = (
    demo.demo,
    serve.serve,
    CommandFamily(
        "study",
        "Create, change, open, pause, close and list studies.",
        (
            *(study.create, study.apply, study.open_, study.pause, study.resume, study.close),
            *(study.status, study.invite, study.list_),
        ),
    ),
    *(
        export.export,
        features.features,
        fit.fit,
        rank.rank,
        effects.effects,
        predict.predict,
        evaluate.evaluate,
        report.report,
    ),
    CommandFamily(
        "track",
        "Learn and predict how emotion moves through a piece.",
        (track.train, track.evaluate, track.predict),
    ),
    *(simulate.simulate, replay.replay),
    CommandFamily(
        "user",
        "Manage staff accounts.",
        (user.setup, user.add, user.reset, user.list_, user.role, user.token, user.remove),
    ),
    *(serve.worker, backup.backup, backup.restore),
)
"""In the order of the help. A command has its function's name."""


def _name(entry: Command | CommandFamily) -> str:
    return entry.name if isinstance(entry, CommandFamily) else entry.__name__.rstrip("_")


class _InOrderOfUse(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(map(_name, COMMANDS))


def _group(entries: Iterable[Command | CommandFamily], **options: Any) -> typer.Typer:
    group = typer.Typer(no_args_is_help=True, rich_markup_mode=None, **options)
    for entry in entries:
        if isinstance(entry, CommandFamily):
            group.add_typer(_group(entry.commands, help=entry.help), name=entry.name)
        else:
            group.command(_name(entry))(entry)
    return group


def build_app() -> typer.Typer:
    return _group(
        COMMANDS, cls=_InOrderOfUse, callback=_options, add_completion=False, pretty_exceptions_enable=False
    )


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"antiphon {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Adaptive listening experiments. To try one, run `antiphon demo`."""


def main() -> None:
    # Looking for garbage among the libraries' objects, as they load and at exit, is a quarter of start-up.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    this_site.cache_clear()
    try:
        with interrupts_remembered():
            build_app()(prog_name="antiphon")
    except AntiphonError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
    except Exception as error:
        from sqlalchemy.exc import DBAPIError  # slow to import

        if not isinstance(error, DBAPIError):
            raise
        sys.exit(f"Error: The database failed: {str(error.orig).splitlines()[0]}")

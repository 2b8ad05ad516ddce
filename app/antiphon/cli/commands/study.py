import json
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from antiphon import limits
from antiphon.cli.installation import (
    COMMAND_LINE,
    changes_told_if_interrupted,
    log,
    state_in_words,
    study_named,
    this_site,
)
from antiphon.cli.serving import usual_link
from antiphon.cli.terminal import progress_bars, remark
from antiphon.errors import InputError
from antiphon.phrases import counted, roughly, share, some_of

if TYPE_CHECKING:
    from antiphon.studies.status import Status

StudyFilePath = Annotated[Path, typer.Argument(help="The study file.")]
OpenNow = Annotated[bool, typer.Option("--open", help="Admit participants at once.")]
SameMeaning = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="A reworded question whose answers are to be pooled. Repeat it, or give all.",
    ),
]
SameSound = Annotated[
    bool, typer.Option("--same-sound", help="Pool the answers to excerpts that now sound different.")
]


def create(file: StudyFilePath, open_now: OpenNow = False) -> None:
    """Make a study from a study file, and return when it is ready."""
    _apply(file, open_now, [], False, only_new=True)


def apply(
    file: StudyFilePath,
    open_now: OpenNow = False,
    same_meaning: SameMeaning = None,
    same_sound: SameSound = False,
) -> None:
    """Create the study, or bring its draft and audio in line with the file."""
    if (same_meaning or same_sound) and not open_now:
        raise InputError("--same-meaning and --same-sound are said on opening, so they need --open.")
    _apply(file, open_now, same_meaning or [], same_sound, only_new=False)


@changes_told_if_interrupted()
def open_(
    slug: str,
    new_version: Annotated[
        bool,
        typer.Option("--new-version", help="Open a changed draft, though the study is paused or closed."),
    ] = False,
    same_meaning: SameMeaning = None,
    same_sound: SameSound = False,
) -> None:
    """Admit participants, freezing the present settings and audio as a version."""
    _open(slug, new_version, same_meaning or [], same_sound)


def _open(slug: str, new_version: bool, same_meaning: list[str], same_sound: bool) -> None:
    from antiphon.studies.authoring.opening import open_now

    before = _status(slug)
    with progress_bars() as progress:
        open_now(
            *study_named(slug),
            COMMAND_LINE,
            new_version=new_version,
            same_meaning=same_meaning,
            same_sound=same_sound,
            progress=progress,
        )
    now = _status(slug)
    remark(*now.warnings)
    if apart := [name for name in now.kept_apart if name not in before.kept_apart]:
        remark(
            f"Answers to the earlier wording are kept apart, as {some_of(apart)}. "
            f"If the meaning is the same, pool them: antiphon study open {slug} --same-meaning NAME"
        )
    if same_meaning:
        remark(f"Answers to the last two wordings are pooled for: {', '.join(same_meaning)}.")
    typer.echo(f"Version {now.version} is open.")
    _print_link(now)


def pause(slug: str) -> None:
    """Admit nobody new. Those under way can finish."""
    _change_state(slug, "paused")


def resume(slug: str) -> None:
    """Admit participants again to the version last opened. The draft stays a draft."""
    _change_state(slug, "open")


def close(slug: str) -> None:
    """Take no more answers."""
    _change_state(slug, "closed")


def status(
    slug: str, as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False
) -> None:
    """Print the study's state, its turnout, how sure its results are, and how its draft differs."""
    from antiphon.studies.status import status_json

    if as_json:
        typer.echo(json.dumps(status_json(*study_named(slug)), indent=2))
        return
    now = _status(slug)
    typer.echo(_state(now))
    typer.echo(f"{_size(now)}.")
    if now.version:
        places = f" of {counted(now.places, 'place')}" if now.places else ""
        typer.echo(
            f"{now.started:,} started, {now.completed:,} completed{places}, {now.unfinished:,} not finished; "
            f"{counted(now.comparisons + now.ratings, 'answer' if now.ratings else 'comparison')}."
        )
        _print_standing(slug)
        for each in now.conditions:
            name = each.name or "No condition"
            typer.echo(f"  {name}: {each.completed:,} completed, {each.under_way:,} under way.")
        for quota in now.quotas:
            typer.echo(f"  Quota for {quota.rule}: {quota.taken:,} of {quota.places:,} taken.")
        _print_link(now)
    if now.kept_apart:
        typer.echo(f"Answers to an earlier wording are kept apart, as {', '.join(now.kept_apart)}.")
    if now.lost:
        typer.echo(
            f"Participants cannot hear {some_of(now.lost)}. The stored audio is missing or damaged, or "
            "the server may not read it. To add it again, run antiphon study apply with the study file, or "
            "use the Audio page."
        )
    for line in (*now.warnings, *_about_the_draft(now)):
        typer.echo(line)


def invite(slug: str, count: Annotated[int, typer.Argument(min=1, max=limits.INVITATIONS_AT_ONCE)]) -> None:
    """Print links that each admit one participant."""
    from antiphon.studies.running import invitations

    site, study = study_named(slug)
    for token in invitations.invite(site, study.id, count):
        typer.echo(usual_link(site, f"/s/{slug}#invitation={token}"))
    log(site, "made invitations", str(count), study.id)


def list_() -> None:
    """Print each study's slug, state and number of participants."""
    from antiphon.studies.lookup import all_studies

    for study in all_studies(this_site()):
        typer.echo(f"{study.slug}\t{study.state}\t{study.arrivals}")


@changes_told_if_interrupted()
def _apply(file: Path, open_now: bool, same_meaning: list[str], same_sound: bool, *, only_new: bool) -> None:
    from antiphon.studies.authoring.creation import apply_file

    with progress_bars() as progress:
        applied = apply_file(this_site(), file, COMMAND_LINE, only_new=only_new, progress=progress)
    remark(*applied.notes)
    slug = applied.study.slug
    now = _status(slug)
    if applied.changes is None:
        typer.echo(f"Created “{slug}”: {_size(now)}.")
    elif applied.changes:
        typer.echo(f"Changed the draft of “{slug}”: {'; '.join(applied.changes)}.")
    else:
        typer.echo(f"The draft of “{slug}” already matches {file.name}.")
    if open_now and now.rests_at_target:
        typer.echo(f"{_state(now)} To go on: antiphon study resume {slug}")
        return
    if open_now:
        _open(slug, True, same_meaning, same_sound)
        remark("The link works while `antiphon serve` runs.")
        return
    remark(*([] if now.version else now.warnings), *_about_the_draft(now))
    if now.version is None and not now.hold_up:
        typer.echo(f"It is a draft. To admit participants: antiphon study open {slug}")
    elif now.draft_changes and not now.hold_up:
        typer.echo(f"To give it to newcomers: antiphon study open {slug} --new-version")


@changes_told_if_interrupted()
def _change_state(slug: str, state: Literal["open", "paused", "closed"]) -> None:
    from antiphon.studies.authoring.lifecycle import set_state

    site, study = study_named(slug)
    if set_state(site, study.id, state, COMMAND_LINE):
        remark("An opening was waiting, and is called off.")
    now = _status(slug)
    typer.echo(_state(now))
    if state == "open":
        remark(*_about_the_draft(now))


def _status(slug: str) -> "Status":
    from antiphon.studies.status import study_status

    return study_status(*study_named(slug))


def _state(now: "Status") -> str:
    return f"{state_in_words(now.slug, now.state, now.version)} {now.paused_because or ''}".rstrip()


def _print_standing(slug: str) -> None:
    from antiphon.studies.standing import is_campaign, standing_of
    from antiphon.studies.versions import newest_version

    site, study = study_named(slug)
    if not is_campaign(newest_version(site, study)):
        return
    now = standing_of(site, study)
    if now.certainty:
        typer.echo(f"Certainty {share(now.certainty)}, with {share(now.coverage)} of the excerpts heard.")
    if now.answers_needed and now.hours_needed:
        answers, hours = roughly(now.answers_needed), roughly(now.hours_needed)
        typer.echo(f"Still needed: about {answers} answers from {now.people}, or {hours} h of their time.")
    typer.echo(now.outlook(study.state == "open"))


def _print_link(now: "Status") -> None:
    typer.echo(f"Fingerprint: {now.fingerprint}")
    typer.echo("Participants: " + usual_link(this_site(), now.path))


def _size(now: "Status") -> str:
    sittings = f", over {now.sittings} sittings" if now.sittings > 1 else ""
    size = counted(now.excerpts, "excerpt")
    if now.systems:
        size += (
            f", with {len(now.systems)} systems ({some_of(now.systems)}) and {counted(now.sources, 'source')}"
        )
    return f"{size}, about {now.minutes} min per participant{sittings}"


def _about_the_draft(now: "Status") -> Iterator[str]:
    if now.draft_changes:
        yield f"The draft differs from version {now.version}: {', '.join(now.draft_changes)}."
    for name, was, new in now.draft_rewordings:
        yield (
            f"“{name}” is reworded, from “{was}” to “{new}”. "
            f"Earlier answers will be kept apart, unless it opens with --same-meaning {shlex.quote(name)}."
        )
    if now.draft_other_sounds:
        yield (
            f"People have heard {some_of(now.draft_other_sounds)}, which would now sound different. "
            "It opens only with --same-sound, which pools the answers."
        )
    yield from (f"In the draft: {warning}" for warning in now.draft_warnings)
    if now.hold_up:
        yield f"The draft cannot open. {now.hold_up}"
    if now.opening:
        yield "It is being opened, or waits for a worker to do so."

"""Whether a draft can open, and what opening it would change."""

from antiphon import __version__
from antiphon.errors import InputError
from antiphon.storage.site import Site
from antiphon.studies.authoring.preparation import Material, check_excerpts
from antiphon.studies.design.schema import Design
from antiphon.studies.versions import VersionRow, load_version

_STARTS = "where excerpts start"


def draft_changes(site: Site, material: Material, opened: VersionRow) -> list[str]:
    """What opening the draft would change: keys of the study file, and the rest in words."""
    if material.source_hash() == opened.source_hash:
        return []
    version = load_version(site, opened.id)
    was, now = (each.model_dump(mode="json") for each in (version.design, material.design.resolved()))
    changes = [key for key in now if now[key] != was[key] and key not in ("audio", "details")]
    if {(each.item, each.sha256) for each in material.originals} != {
        (each.item, each.original) for each in version.excerpts
    }:
        changes.append("audio files")
    starts = {each.item: each.start for each in version.excerpts}
    if any(each.start_s not in (None, starts.get(each.item)) for each in material.originals):
        changes.append(_STARTS)
    if opened.software != __version__:
        changes.append("Antiphon's version")
    # A window put back and a table replaced under its own name leave no trace but in the hash.
    return changes or [f"{_STARTS} or the feature table" if material.own_features else _STARTS]


def hold_up(design: Design, items: tuple[str, ...], own_features: str | None) -> str | None:
    """What keeps a valid design from being previewed or opened, as far as is known without cutting audio."""
    try:
        check_excerpts(design.resolved(), items)
    except InputError as error:
        return str(error)
    if design.has_own_features and own_features is None:
        return f"The design names a feature table, “{design.features}”. Add it on the Audio page."
    return None

"""Cutting a version's clips, or taking those of an earlier version where nothing has changed."""

from collections.abc import Container, Sequence
from dataclasses import asdict, replace
from itertools import compress
from operator import attrgetter

from antiphon.audio.levelling import plan_excerpts, render_excerpts
from antiphon.audio.recipe import Recipe
from antiphon.audio.source import AudioSource
from antiphon.progress import Progress
from antiphon.storage.site import Site
from antiphon.storage.tokens import json_hash
from antiphon.studies.authoring.material import Material
from antiphon.studies.authoring.system_clips import SystemFiles, cut_systems
from antiphon.studies.design.entry import Length
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Excerpt, ExcerptSet, Version, cut_name

_VERSIONS = attrgetter("reference", "levelling", "excerpt.start")
"""What decides how the versions of a source are cut and levelled together."""


def recipe_for(design: Design, length: Length, earlier: Version | None) -> Recipe:
    """A study from release 0.1 faded both ends unasked, and keeps its sound until it is told otherwise."""
    excerpt, unasked = design.excerpt, Recipe()
    if earlier and earlier.design.excerpt.fade_at is None:
        unasked = Recipe.from_json(earlier.cut().recipe)
    seconds = None if length == "whole" else length
    return Recipe(
        seconds, excerpt.start, design.loudness, excerpt.fade, fade_at=excerpt.fade_at or unasked.fade_at
    )


def cut_excerpts(
    site: Site,
    material: Material,
    sources: Sequence[AudioSource],
    length: Length,
    earlier: Version | None,
    progress: Progress,
) -> ExcerptSet:
    recipe, starts = recipe_for(material.design, length, earlier), material.starts
    # Hashed as release 0.1 did, so that its clips are reused.
    settings = {key: value for key, value in recipe.as_json().items() if (key, value) != ("fade_at", "ends")}

    def made_from(items: Container[str]) -> str:
        files = [asdict(each) for each in material.originals if each.item in items]
        return json_hash([settings, {item: starts[item] for item in starts if item in items}, files])

    known, level = earlier.cuts.get(cut_name(length)) if earlier else None, material.held_level(length)
    # Once the level is held, files that are added change nothing in the others.
    if not (
        known
        and known.made_from == made_from(known.lengths)
        and (level or len(known.excerpts) == len(sources))
        and material.has_level_of(known, length)
        and all(site.store.is_readable(each.clip) for each in known.excerpts)
    ):
        known = ExcerptSet("", {}, [], ())
    is_new = [each.item not in known.lengths for each in material.originals]
    if not any(is_new):
        return replace(known, moved=sorted(starts))
    if level:
        recipe = replace(recipe, loudness=level[0], gain=level[1])
    files, sources = compress(material.originals, is_new), list(compress(sources, is_new))
    own = {item: start for item, start in starts.items() if item not in known.lengths}
    plan = plan_excerpts(sources, recipe, starts=own, hold_level=bool(level), progress=progress)
    excerpts = tuple(
        Excerpt(
            original.item,
            original.file_name,
            original.sha256,
            site.store.put(clip.flac),
            float(clip.start),
            float(clip.seconds),
            float(clip.gain),
            float(clip.loudness),
        )
        for clip, original in zip(render_excerpts(sources, plan, progress=progress), files, strict=True)
    )
    excerpts = tuple(sorted((*excerpts, *known.excerpts), key=attrgetter("item")))
    whole = made_from({each.item for each in excerpts})
    return ExcerptSet(whole, plan.recipe.as_json(), known.notices + plan.notices, excerpts, sorted(starts))


def cut_versions(
    site: Site,
    material: Material,
    sources: Sequence[AudioSource],
    length: Length,
    earlier: Version | None,
    progress: Progress,
) -> ExcerptSet:
    design, cells, heard = material.design, material.cells, material.heard
    recipe, name = recipe_for(design, length, earlier), cut_name(length)
    keys = {each.item: each.sha256 for each in material.originals}
    made_from = json_hash([recipe.as_json(), material.starts, keys, cells, _VERSIONS(design), design.anchors])
    held = heard.cuts.get(name) if heard and _VERSIONS(heard.design) == _VERSIONS(design) else None
    cut = earlier.cuts.get(name) if earlier else None
    if not (
        cut
        and cut.made_from == made_from
        and material.has_level_of(cut, length)
        and all(site.store.is_readable(each.clip) for each in cut.excerpts)
    ):
        if level := material.held_level(length):
            recipe = replace(recipe, loudness=level[0], gain=level[1])
        audio = dict(zip(keys, sources, strict=True))
        files = SystemFiles(design, cells, audio, keys, material.starts, held, hold_level=bool(level))
        cut = cut_systems(site, files, recipe, made_from, progress)
    # An anchor shows the text of the reference that it was made from.
    described = {each.file_name: material.frozen_details.get(each.item, {}) for each in material.originals}
    return replace(
        cut, excerpts=tuple(replace(each, details=described[each.file_name]) for each in cut.excerpts)
    )

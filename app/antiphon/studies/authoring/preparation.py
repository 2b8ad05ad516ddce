"""Making a version from a design and its audio: excerpts, features and a fingerprint."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from math import comb

from sqlalchemy import Insert, insert

from antiphon import __version__, limits
from antiphon.audio.source import AudioSource
from antiphon.errors import InputError, LimitError
from antiphon.features.extractors import Encoder
from antiphon.phrases import some_of
from antiphon.progress import Progress
from antiphon.storage.site import Site
from antiphon.storage.tables import versions
from antiphon.storage.tokens import json_hash
from antiphon.studies.authoring.cutting import cut_excerpts, cut_versions
from antiphon.studies.authoring.material import Material
from antiphon.studies.clips import stored_audio
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Excerpt, ExcerptSet, Version, cut_name
from antiphon.studies.version_features import make_features, own_table


def check_excerpts(design: Design, items: tuple[str, ...]) -> None:
    if len(items) < 2:
        found = f"only {items[0]}" if items else "none"
        raise InputError(f"A study needs at least two excerpts, and this one has {found}.")
    if len(items) > limits.EXCERPTS:
        raise LimitError(f"{len(items):,} excerpts are more than the limit of {limits.EXCERPTS:,}.")
    if design.comparisons == "all" and comb(len(items), 2) > limits.COMPARISONS:
        raise LimitError(
            f"comparisons: {len(items)} excerpts make over {limits.COMPARISONS:,} pairs. Give a number."
        )
    if unknown := sorted(design.excerpt.starts.keys() - set(items)):
        raise InputError(
            f"excerpt.starts: a start is given for {some_of(unknown)}, but no audio file has that name."
        )
    for step in design.every_step:
        step.check_excerpts(items)


def build_version(
    site: Site,
    material: Material,
    sources: Sequence[AudioSource],
    earlier: Version | None,
    progress: Progress,
) -> Insert:
    """Store the clips and features, and return what adds the version's row. `earlier` lends what it can."""
    design = material.resolved_design()
    items = tuple(original.item for original in material.originals)
    material.check_grid()
    check_excerpts(design, items)
    encoder = Encoder.named(design.pretrained) if design.pretrained else None
    own = own_table(site, design, material.own_features, items)
    cut = cut_versions if design.systems else cut_excerpts
    cuts = {
        cut_name(length): cut(site, material, sources, length, earlier, progress)
        for length in design.cut_lengths
    }
    heard = cuts[cut_name(design.excerpt.seconds)].excerpts
    stored = make_features(
        design,
        heard,
        lambda each: stored_audio(site, each.item, each.file_name, each.clip),
        own,
        encoder,
        progress,
    )
    return insert(versions).values(
        source_hash=material.source_hash(),
        fingerprint=fingerprint(
            design, cuts, encoder.revision if encoder else material.own_features, __version__
        ),
        software=__version__,
        settings=design.model_dump(mode="json"),
        cuts={name: asdict(cut) for name, cut in cuts.items()},
        features=stored and site.store.put(stored.to_bytes()),
        created_at=time.time(),
    )


def fingerprint(
    design: Design, cuts: Mapping[str, ExcerptSet], own_features: str | None, software: str
) -> str:
    def told(each: Excerpt) -> tuple[object, ...]:
        among_systems = (each.system, each.source, each.details) if each.system else ()
        return each.item, each.original, each.clip, *among_systems

    audio = {name: list(map(told, cut.excerpts)) for name, cut in cuts.items()}
    # Less what is secret, or says only where files lay.
    recruiter = design.hashed["recruiter"] and design.hashed["recruiter"] | {"exits": None}
    public = design.hashed | {"recruiter": recruiter, "audio": None, "details": None}
    public.pop("features_model", None)  # its revision stands for it
    return json_hash([public, audio, own_features, software])

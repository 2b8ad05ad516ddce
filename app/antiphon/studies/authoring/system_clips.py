"""The clips of a study of systems: one window for each source, anchors, and how versions are levelled."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from antiphon import limits
from antiphon.audio.batches import each_source
from antiphon.audio.cut import Cut, is_only_padded, latest_start, require_length, window
from antiphon.audio.decode import probe
from antiphon.audio.levelling import level_cuts
from antiphon.audio.recipe import Recipe
from antiphon.audio.renditions import Rendition, common_format, measure_rendition, render_rendition
from antiphon.audio.source import AudioSource
from antiphon.errors import InputError, LimitError
from antiphon.judgements.origins import Origin
from antiphon.phrases import some_of
from antiphon.progress import Progress
from antiphon.storage.site import Site
from antiphon.studies.authoring.arranging import with_anchors
from antiphon.studies.authoring.cell_reading import Cells
from antiphon.studies.authoring.grid_faults import groups_notice
from antiphon.studies.design.grid import ANCHORS
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Excerpt, ExcerptSet, Levelling

# A system whose versions are typically this near the reference's in length and loudness has processed it.
_ALIGNED_SECONDS, _ALIGNED_LU = 0.1, 2.0
_NOTICED_SILENCE_SECONDS = 2.0


@dataclass(frozen=True)
class SystemFiles:
    """Each mapping is by the excerpt's id."""

    design: Design
    cells: Cells
    audio: Mapping[str, AudioSource]
    keys: Mapping[str, str]
    starts: Mapping[str, float]
    heard: ExcerptSet | None
    """What people have heard under the same settings. A system that joins changes none of it."""
    hold_level: bool


def cut_systems(
    site: Site, files: SystemFiles, recipe: Recipe, made_from: str, progress: Progress
) -> ExcerptSet:
    design, cells = files.design, with_anchors(files.cells, files.design)
    probed = each_source(
        probe, [(each,) for each in files.audio.values()], what="Reading audio", progress=progress
    )
    infos = dict(zip(files.audio, probed, strict=True))
    lengths = {item: info.seconds for item, info in infos.items()}
    windows = source_windows(files.cells, lengths, recipe, files.starts, design.reference, files.heard)
    references = {cell.source: item for item, cell in cells.items() if cell.system == design.reference}
    hertz = {name: hertz for hertz, name in ANCHORS.items()}
    file_of = {item: item if item in infos else references[cell.source] for item, cell in cells.items()}
    renditions = {
        item: Rendition(*windows[cell.source], None if item in infos else hertz[cell.system])
        for item, cell in cells.items()
    }
    unfiltered = _check_anchors(renditions, {item: infos[file_of[item]].rate for item in cells}, files.heard)
    tasks = [(replace(files.audio[file_of[item]], id=item), renditions[item], recipe) for item in cells]
    found = {
        cut.id: cut
        for cut in each_source(measure_rendition, tasks, what="Measuring audio", progress=progress)
    }

    differences = _from_reference(cells, references, lengths, found) if design.reference else {}
    levelling = _levelling(files, differences)
    for item, cell in cells.items():
        if cell.source in references and (levelling == "source" or item not in infos):
            found[item] = replace(found[item], levelled_as=found[references[cell.source]].loudness)
    # A source that is shorter than the recipe is played whole, which needs no notice.
    plan = level_cuts(list(found.values()), replace(recipe, seconds=None), hold_level=files.hold_level)
    recipe, form = replace(plan.recipe, seconds=recipe.seconds), common_format(infos.values())

    gains = [cut.gain(recipe) for cut in plan.cuts]
    largest = max(seconds for _, seconds in windows.values()) * form.rate * form.channels * form.bits / 8
    clips = each_source(
        render_rendition,
        [(*task, gain, form) for task, gain in zip(tasks, gains, strict=True)],
        what="Cutting excerpts",
        progress=progress,
        result_bytes=round(largest),
    )
    excerpts = tuple(
        Excerpt(
            cut.id,
            files.audio[file_of[cut.id]].name,
            files.keys[file_of[cut.id]],
            site.store.put(flac),
            start=cut.start,
            seconds=renditions[cut.id].seconds,
            gain=float(gain),
            loudness=float(cut.loudness + gain),
            system=cells[cut.id].system,
            source=cells[cut.id].source,
            low_pass=renditions[cut.id].low_pass,
        )
        for flac, cut, gain in zip(clips, plan.cuts, gains, strict=True)
    )
    notices = [*plan.notices, *unfiltered, *_padding_notice(plan.cuts, renditions)]
    if apart := groups_notice(design.grid_of(cells)):
        notices.append(apart)
    if levelling == "source" and recipe.loudness != "keep":
        notices += _loudness_notice(differences)
    return ExcerptSet(made_from, recipe.as_json(), notices, excerpts, sorted(files.starts), form, levelling)


def source_windows(
    cells: Cells,
    lengths: Mapping[str, float],
    recipe: Recipe,
    starts: Mapping[str, float],
    reference: str | None,
    heard: ExcerptSet | None = None,
) -> dict[str, tuple[float, float]]:
    """The start and seconds of each source. A start that is given for one version holds for them all."""
    versions = defaultdict(list)
    for item, cell in cells.items():
        require_length(item, lengths[item])
        versions[cell.source].append(item)
    held = _usual_starts(heard) if heard else {}
    windows = {}
    for source, items in versions.items():
        given = {starts[item]: item for item in items if item in starts}
        if len(given) > 1:
            raise InputError(
                f"The versions of “{source}” are cut alike, but {some_of(list(given.values()))} are given "
                "different starts. Keep one."
            )
        shortest, longest = (pick(items, key=lengths.__getitem__) for pick in (min, max))
        guide = next((item for item in items if cells[item].system == reference), shortest)
        wanted = replace(recipe, start=next(iter(given), held.get(source, recipe.start)))
        start = window(guide, lengths[guide], wanted)[0]
        if start > latest_start(lengths[shortest], recipe.seconds or lengths[shortest]):
            raise InputError(
                f"{shortest} lasts {lengths[shortest]:.1f} s, and every version of “{source}” is cut from "
                f"{start:.1f} s. Give that source an earlier start."
            )
        seconds = min(recipe.seconds or lengths[longest], lengths[longest] - start)
        if not start and is_only_padded(lengths[longest], wanted):
            seconds = max(seconds, min(lengths[longest], limits.SYSTEM_EXCERPT_SECONDS))
        if seconds > limits.SYSTEM_EXCERPT_SECONDS:
            raise LimitError(
                f"{longest} would play for {seconds:.0f} s, and the limit in a study of systems is "
                f"{limits.SYSTEM_EXCERPT_SECONDS} s. Set excerpt.seconds."
            )
        windows[source] = start, seconds
    return windows


def _check_anchors(
    renditions: Mapping[str, Rendition], rates: Mapping[str, int], heard: ExcerptSet | None
) -> list[str]:
    """Refuse an anchor that would be a second hidden reference. One that was heard stays, with a notice."""
    idle = {
        item: each.low_pass
        for item, each in renditions.items()
        if each.low_pass and 2 * each.low_pass >= rates[item]
    }
    if not idle:
        return []
    first = min(idle, key=idle.__getitem__)
    fault = (
        f"{some_of(idle, 3)} cannot differ from the reference, which at a rate of {rates[first] / 1000:g} "
        f"kHz holds nothing above the cut-off of {idle[first] / 1000:g} kHz. Give the mushra step "
        f"`add_anchors: {'low' if idle[first] > min(ANCHORS) else 'none'}`."
    )
    if heard is None or idle.keys() - heard.lengths.keys():
        raise InputError(f"steps: mushra: {fault}")
    return [fault]


def _usual_starts(cut: ExcerptSet) -> dict[str | None, float]:
    """Of the sources that had no start of their own."""
    moved = set(cut.moved or ())
    own = {each.source for each in cut.excerpts if each.item in moved}
    return {each.source: each.start for each in cut.excerpts if each.source not in own}


def _from_reference(
    cells: Mapping[str, Origin],
    references: Mapping[str, str],
    lengths: Mapping[str, float],
    cuts: Mapping[str, Cut],
) -> dict[str, tuple[float, float]]:
    """How far each system's versions typically are from the reference's, in seconds and in LU."""
    gaps = defaultdict(list)
    for item, seconds in lengths.items():
        system, source = cells[item]
        if system not in ANCHORS.values() and (reference := references.get(source)):
            louder = cuts[item].loudness - cuts[reference].loudness
            gaps[system].append((abs(seconds - lengths[reference]), abs(louder)))
    return {
        system: (median(s for s, _ in each), median(lu for _, lu in each)) for system, each in gaps.items()
    }


def _levelling(files: SystemFiles, differences: Mapping[str, tuple[float, float]]) -> Levelling:
    """Levelling each version of a codec test would undo part of what a codec does, and raise the anchors.

    Synthesis has no level of its own, and there the louder system would be preferred.
    """
    if files.design.levelling != "auto":
        return files.design.levelling
    if files.heard and differences:
        return files.heard.levelling
    processed = [seconds <= _ALIGNED_SECONDS and lu <= _ALIGNED_LU for seconds, lu in differences.values()]
    return "source" if processed and all(processed) else "each"


def _loudness_notice(differences: Mapping[str, tuple[float, float]]) -> list[str]:
    apart = [f"{system} (by {lu:.1f} LU)" for system, (_, lu) in differences.items() if lu > _ALIGNED_LU]
    return [f"Louder or quieter than the reference, and played so: {some_of(apart)}."] if apart else []


def _padding_notice(cuts: Sequence[Cut], renditions: Mapping[str, Rendition]) -> list[str]:
    silence = {cut.id: renditions[cut.id].seconds - cut.seconds for cut in cuts}
    padded = [
        f"{item} ({seconds:.1f} s)" for item, seconds in silence.items() if seconds > _NOTICED_SILENCE_SECONDS
    ]
    notice = "Followed by silence, to be as long as their source's longest version"
    return [f"{notice}: {some_of(padded)}."] if padded else []

"""Making a version's table of features, and making it again when the stored one is damaged."""

import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from antiphon.audio.source import AudioSource
from antiphon.errors import AntiphonError, InputError, LostFileError
from antiphon.features.extractors import Encoder
from antiphon.progress import Progress, silent
from antiphon.storage.site import Site
from antiphon.studies.clips import clip_file
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Excerpt, Version
from antiphon.studies.feature_table import StoredFeatures, load_feature_table
from antiphon.studies.lookup import study_by_id


def own_table(site: Site, design: Design, key: str | None, items: Sequence[str]) -> Any:
    """The experimenter's own features of these excerpts, if the design names a table."""
    if not design.has_own_features:
        return None
    from antiphon.formats.feature_table import read_every_row
    from antiphon.formats.tables import Upload

    if key is None:
        raise InputError(f"features: the table “{design.features}” has not been added to this study.")
    table, _ = read_every_row(Upload(design.features, site.store.get(key)), items)
    return table.loc[list(items)]


def make_features(
    design: Design,
    heard: Sequence[Excerpt],
    clip_of: Callable[[Excerpt], AudioSource],
    own: Any,
    encoder: Encoder | None,
    progress: Progress,
) -> StoredFeatures | None:
    if design.features == "audio":
        from antiphon.workflows.extract import clip_features

        table = clip_features(list(map(clip_of, heard)), encoder, progress=progress)
    elif own is not None:
        of_file = {each.file_name: each.item for each in heard if not each.low_pass}
        table = own.loc[[of_file[each.file_name] if each.low_pass else each.item for each in heard]]
    else:
        return None
    return StoredFeatures([each.item for each in heard], list(table.columns), table.to_numpy(), encoder)


def intact_features(site: Site, version: Version, progress: Progress = silent) -> StoredFeatures | None:
    """This is slow if they must be made again. The study's state is left as it is."""
    if version.features_key is None:
        return None
    with suppress(LostFileError):
        return load_feature_table(site, version.features_key)
    try:
        return _made_again(site, version, progress)
    except AntiphonError as error:
        raise LostFileError(
            f"This study's table of features is missing or damaged, and cannot be made again. {error} "
            "Add the same audio or table to the study again, or use `antiphon fit --no-features`."
        ) from None


def _made_again(site: Site, version: Version, progress: Progress) -> StoredFeatures:
    def clip_of(excerpt: Excerpt) -> AudioSource:
        return AudioSource.of_path(clip_file(site, version, excerpt.clip), excerpt.file_name)

    design, items = version.design, [each.item for each in version.excerpts if not each.low_pass]
    own = own_table(site, design, study_by_id(site, version.study_id).own_features, items)
    encoder = Encoder.named(design.pretrained) if design.pretrained else None
    table = make_features(design, version.excerpts, clip_of, own, encoder, progress)
    assert table is not None
    try:
        site.store.put_file(io.BytesIO(table.to_bytes()), expected=version.features_key)
    except LostFileError:
        # Another machine rounds the features of audio otherwise, so they serve but cannot take the old key.
        if own is not None:
            raise InputError(f"The study's “{design.features}” has changed since it opened.") from None
    return table

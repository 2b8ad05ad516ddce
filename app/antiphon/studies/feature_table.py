"""A study's features as they are stored: one row per excerpt."""

import time
from dataclasses import asdict, dataclass
from functools import lru_cache

import numpy as np

from antiphon import archive
from antiphon.arrays import Floats
from antiphon.errors import LostFileError
from antiphon.features.extractors import Encoder
from antiphon.features.groups import FeatureSet
from antiphon.storage.queue import jobs_of, submit
from antiphon.storage.site import Site
from antiphon.storage.tables import jobs
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Version

_KIND, _FORMAT = "feature table", 1
_REMAKE_AGAIN_SECONDS = 300
FEATURES_LOST = (
    "The study’s table of features is missing or damaged, so participants must wait. A worker is making it "
    "again. If this notice stays, the command “antiphon study open” makes a new version for newcomers."
)


@dataclass(frozen=True)
class StoredFeatures:
    items: list[str]
    columns: list[str]
    values: Floats
    encoder: Encoder | None = None

    def to_bytes(self) -> bytes:
        values = np.ascontiguousarray(self.values, dtype=np.float64)
        details = {"items": self.items, "columns": self.columns}
        made_by = {"encoder": asdict(self.encoder)} if self.encoder else {}
        return archive.pack(_KIND, _FORMAT, details | made_by, {"values": values})

    def columns_for(self, design: Design, dimension: str) -> list[str]:
        """The columns that a dimension's model uses, in a resolved design."""
        chosen = design.dimension(dimension)
        if design.features != "audio":
            return self.columns
        features = FeatureSet(
            tuple(chosen.features or ()), "mean" if chosen.summary == "mean" else "mean and sd"
        )
        return features.pick(tuple(self.columns))


@lru_cache(maxsize=4)
def load_feature_table(site: Site, key: str) -> StoredFeatures:
    try:
        details, arrays = archive.unpack(site.store.get(key), _KIND, _FORMAT)
    except LostFileError:
        raise LostFileError(
            "This study's stored table of features is missing or damaged. `antiphon fit` makes it again. "
            "If it is still missing then, open the study anew."
        ) from None
    encoder = Encoder(**details["encoder"]) if "encoder" in details else None
    return StoredFeatures(details["items"], details["columns"], arrays["values"], encoder)


def has_features(site: Site, version: Version) -> bool:
    return version.features_key is None or site.store.is_readable(version.features_key)


def is_known_lost(site: Site, version: Version) -> bool:
    """A bucket may be slow or out of reach, so a page asks it only after someone has missed the table."""
    return (site.store.is_local or _was_asked_for(site, version)) and not has_features(site, version)


def ask_for_features(site: Site, version: Version) -> None:
    """Have a job make the table again. Those who wait ask every few seconds, and it may keep failing."""
    if not _was_asked_for(site, version):
        submit(site.database, "remake_features", version.study_id, {"version_id": version.id}, "quick")


def _was_asked_for(site: Site, version: Version) -> bool:
    recently = jobs.c.created_at > time.time() - _REMAKE_AGAIN_SECONDS
    asked = jobs_of(site.database, version.study_id, "remake_features", recently)
    return any(job.arguments["version_id"] == version.id for job in asked)

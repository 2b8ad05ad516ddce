"""The panel fits that running blocks lean on."""

import threading
from collections import OrderedDict
from functools import lru_cache

from sqlalchemy import Connection, bindparam, select

from antiphon.engine.panel import Panel
from antiphon.errors import LostFileError, UnavailableError
from antiphon.features.groups import column_groups
from antiphon.storage.queue import enqueue
from antiphon.storage.site import Site
from antiphon.storage.tables import panel_fits, participants
from antiphon.studies.design.version import Version
from antiphon.studies.feature_table import FEATURES_LOST, ask_for_features, load_feature_table
from antiphon.studies.step_kit.context import Context

# A loaded fit takes about 7 kB an excerpt, so the room is counted in excerpts.
_ROOM = 21_000
_OVERHEAD = 500

_FITS = select(panel_fits.c.id, panel_fits.c.members).filter_by(
    version_id=bindparam("version"), dimension=bindparam("name"), condition=bindparam("arm")
)
_NEWEST = _FITS.where(panel_fits.c.id < bindparam("before")).order_by(panel_fits.c.id.desc()).limit(1)
_EXCLUDED = select(participants.c.id).where(
    participants.c.study_id == bindparam("study"), participants.c.exclusion.is_not(None)
)

_loaded: OrderedDict[tuple[object, ...], Panel] = OrderedDict()
_loading = threading.Lock()


def newest_fit(site: Site, version: Version, dimension: str) -> int | None:
    """The last fit in this arm of a version that holds nobody who is excluded now."""
    wanted = {"version": version.id, "arm": version.condition, "name": dimension, "before": 2**31 - 1}
    with site.database.read() as connection:
        while fit := connection.execute(_NEWEST, wanted).first():
            fit_id, members = fit
            if set(connection.scalars(_EXCLUDED, {"study": version.study_id})).isdisjoint(members):
                return fit_id
            wanted["before"] = fit_id
    return None


def unfitted_panel(site: Site, version: Version, dimension: str) -> Panel:
    """Every fit of a dimension, in any condition, shares this one's features and kernels."""
    return _unfitted(site, version.whole, dimension)


@lru_cache(maxsize=8)
def _unfitted(site: Site, version: Version, dimension: str) -> Panel:
    features, groups = None, None
    try:
        table = load_feature_table(site, version.features_key) if version.features_key else None
    except LostFileError:
        ask_for_features(site, version)
        raise UnavailableError(FEATURES_LOST) from None  # so that a browser keeps its answer and tries again
    if table and (columns := table.columns_for(version.design, dimension)):
        place = {column: index for index, column in enumerate(table.columns)}
        features, groups = table.values[:, [place[column] for column in columns]], column_groups(columns)
    return Panel(len(version.items), features, version.design.method, groups, answers=version.design.answers)


def fits_held(version: Version) -> int:
    """How many fits of each dimension and condition a server keeps loaded."""
    return max(2, _ROOM // (len(version.items) + _OVERHEAD) // len(version.design.dimensions))


def load_panel(
    site: Site, version: Version, dimension: str, fit_id: int | None, erasures: int
) -> Panel | None:
    """None if the fit was erased. The count of erasures is an argument so that each one forces a new look."""
    key = (site, version.id, dimension, fit_id, erasures)
    with _loading:  # so that a crowd loads a new fit once
        if key in _loaded:
            _loaded.move_to_end(key)
            return _loaded[key]
        if panel := _read_panel(site, version, dimension, fit_id):
            _loaded[key] = panel
            while (
                len(_loaded) > fits_held(version) * len(version.design.dimensions) * len(version.whole.arms)
                and sum(each.n_items + _OVERHEAD for each in _loaded.values()) > _ROOM
            ):
                _loaded.popitem(last=False)
        return panel


def request_refit(context: Context, connection: Connection) -> None:
    if context.participant.kind == "real":
        queue_refit(context.site, connection, context.participant.study_id)


def queue_refit(site: Site, connection: Connection, study_id: int) -> None:
    enqueue(site.database, connection, "refit", study_id=study_id, lane="panel")


def stored_fit(site: Site, version: Version, dimension: str, fit_id: int) -> bytes | None:
    ours = select(panel_fits.c.panel).filter_by(id=fit_id, version_id=version.id, dimension=dimension)
    return site.database.scalar(ours)


def _read_panel(site: Site, version: Version, dimension: str, fit_id: int | None) -> Panel | None:
    if fit_id is None:
        return unfitted_panel(site, version, dimension)
    stored = stored_fit(site, version, dimension, fit_id)
    return None if stored is None else Panel.from_bytes(stored, unfitted_panel(site, version, dimension))

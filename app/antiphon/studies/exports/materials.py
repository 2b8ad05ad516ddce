"""The tables of what participants were given."""

from sqlalchemy import select

from antiphon.storage.tables import versions
from antiphon.studies.collected.titles import excerpt_details
from antiphon.studies.exports.scope import Column, ExportTable, Scope, shared, table_spec, utc
from antiphon.studies.feature_table import load_feature_table
from antiphon.studies.versions import load_version

_EXCERPTS = (
    Column("item", "The excerpt's id."),
    shared("version"),
    Column("cut", "The length that a step asked for, in seconds, or whole."),
    Column("file_name", "The name of the file that it was cut from."),
    Column("file_sha256", "The SHA-256 of that file."),
    Column("clip_sha256", "The SHA-256 of the excerpt as a FLAC file."),
    Column("start_s", "Where the excerpt begins in the file, in seconds."),
    Column("length_s", "The excerpt's length, in seconds."),
    Column("gain_db", "The gain that was applied, in decibels."),
    Column("loudness_lufs", "The excerpt's loudness as played, in LUFS."),
)
_ORIGIN = (Column("system", "The system that made it."), Column("source", "What it is a version of."))


@table_spec(
    "Excerpts", "Which file became which excerpt in each version: hashes, cut, level and your own details."
)
def excerpts_table(scope: Scope) -> ExportTable:
    details = excerpt_details(scope.site, scope.study.id)
    names = list(dict.fromkeys(name for given in details.values() for name in given))
    origin = _ORIGIN if scope.version.grid else ()
    rows = (
        (
            *(each.item, number, length, each.file_name, each.original, each.clip),
            *(round(value, 4) for value in (each.start, each.seconds, each.gain, each.loudness)),
            *((each.system, each.source) if origin else ()),
            *map(details.get(each.item, {}).get, names),
        )
        for version_id, number in scope.version_numbers.items()
        for length, cut in load_version(scope.site, version_id).cuts.items()
        for each in cut.excerpts
    )
    own = [Column(f"detail_{name}", f"“{name}” in the study's table of details.") for name in names]
    return ExportTable((*_EXCERPTS, *origin, *own), rows)


@table_spec(
    "Features",
    "The features of the newest version's excerpts, unscaled.",
    lambda design: design.features != "none",
)
def features_table(scope: Scope) -> ExportTable | None:
    version = scope.version
    if version.features_key is None:
        return None
    stored = load_feature_table(scope.site, version.features_key)
    source = (
        "An audio feature, named GROUP.name."
        if version.design.features == "audio"
        else "A feature of your own."
    )
    return ExportTable(
        [Column("item", "The excerpt's id."), *(Column(name, source) for name in stored.columns)],
        ((item, *values.tolist()) for item, values in zip(stored.items, stored.values, strict=True)),
    )


_VERSIONS = (
    shared("version"),
    Column("fingerprint", "The hash of the version's settings, audio and software."),
    Column("software", "The release of Antiphon."),
    Column("opened_at_utc", "When the version opened (ISO 8601)."),
)


@table_spec("Versions", "Each version's fingerprint, and the release of Antiphon that prepared it.")
def versions_table(scope: Scope) -> ExportTable:
    query = select(versions.c.number, versions.c.fingerprint, versions.c.software, versions.c.opened_at)
    found = scope.site.database.all(
        query.where(versions.c.id.in_(scope.version_numbers)).order_by(versions.c.id)
    )
    return ExportTable(_VERSIONS, [(*cells, utc(opened_at)) for *cells, opened_at in found])

"""Every page, and the requests that a participant waits for."""

from functools import partial

from sqlalchemy import delete

from antiphon.jobs.worker import run_pending
from antiphon.storage.tables import results
from antiphon.studies import feature_table, versions
from antiphon.studies.trials import panels
from benchmarks import admin
from benchmarks.even_rows.row import Row
from tests.studies.support import Run


def page(name, grows, url, *, afresh=False):
    """`url` is formatted with the inputs. `afresh` first drops the stored results, and counts their job."""

    def prepare(inputs):
        address = url(inputs) if callable(url) else url.format(i=inputs)

        def load():
            inputs.client.get(address).raise_for_status()
            if afresh:
                run_pending(inputs.site)

        if afresh:
            with inputs.site.database.write() as connection:
                connection.execute(delete(results))
        else:
            load()
        run_pending(inputs.site)
        return load

    return Row(f"page {name}{', worked out' if afresh else ''}", grows, prepare)


def results_page(path, **options):
    def url(inputs):
        return f"/admin/studies/{inputs.study}/{path.format(**inputs.first_listener._asdict())}"

    return page(path.format(id="ID", label="ID"), "participants", url, **options)


def catalogue_page(path):
    return page(
        f"{path or 'overview'}, catalogue",
        "short clips",
        lambda i: f"{STUDIES}/{i.catalogue('own')}/{path}".rstrip("/"),
    )


def first_pair(features, inputs, *, cold=False):
    slug = inputs.catalogue(features)
    if cold:
        for cached in (versions.load_version, feature_table.load_feature_table, panels.unfitted_panel):
            cached.cache_clear()
        panels._loaded.clear()
    return partial(Run, inputs.client, slug)


def answer(features, inputs):
    run = Run(inputs.client, inputs.catalogue(features))
    for _ in range(5):
        run.answer({"choice": "a"})
    return partial(run.answer, {"choice": "b"})


def clip(inputs):
    address = Run(inputs.client, inputs.catalogue("own")).step["clips"][0]
    return lambda: inputs.client.get(address).raise_for_status()


STUDIES = "/admin/studies"
PAGES = [
    page("/s/SLUG, catalogue", "short clips", lambda i: f"/s/{i.catalogue('own')}"),
    page("/s/SLUG/privacy, catalogue", "short clips", lambda i: f"/s/{i.catalogue('own')}/privacy"),
    Row("first pair after a restart, catalogue", "short clips", partial(first_pair, "own", cold=True)),
    Row("first pair, catalogue", "short clips", partial(first_pair, "own")),
    Row("an answer, catalogue", "short clips", partial(answer, "own")),
    Row("first pair, catalogue without features", "short clips", partial(first_pair, "none")),
    Row("an answer, catalogue without features", "short clips", partial(answer, "none")),
    Row("a clip, catalogue", "short clips", clip),
    *(
        page(f"/admin/{name}", None, f"/admin/{name}")
        for name in ("sign-in", "setup", "welcome", "new", "account")
    ),
    page("/admin", "studies", "/admin"),
    page("/admin/staff", "accounts", "/admin/staff"),
    page("team", "accounts", f"{STUDIES}/draft0/team"),
    page("overview", "participants", f"{STUDIES}/{{i.study}}"),
    *map(catalogue_page, ("", "audio", "design", "preview")),
    *(results_page(path) for path in admin.PAGES.values()),
    *(
        results_page(path, afresh=True)
        for path in ("participants", "participants/{id}", "models", "space", "space?show=spread")
    ),
    page("tracking", "raters", f"{STUDIES}/{{i.rated_study}}/tracking"),
    page("tracking", "raters", f"{STUDIES}/{{i.rated_study}}/tracking", afresh=True),
    page("tracking/excerpt", "raters", f"{STUDIES}/{{i.rated_study}}/tracking/excerpt?item=tone00"),
    page("tracking/song", "raters", f"{STUDIES}/{{i.rated_study}}/tracking/song"),
    page("tracking/song/figures", None, f"{STUDIES}/{{i.followed_song}}/tracking/song/figures"),
]

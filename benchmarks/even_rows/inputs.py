"""The synthetic files, studies and models that even.py works on. Each is made when a row first needs it."""

import os
from functools import cached_property
from itertools import count

import numpy as np
import pandas as pd
import soundfile
from fastapi.testclient import TestClient

import antiphon
from antiphon.accounts.roles import set_role
from antiphon.accounts.staff import add_staff
from antiphon.accounts.tokens import issue_token
from antiphon.cli.installation import COMMAND_LINE
from antiphon.jobs.worker import run_pending
from antiphon.storage.backups.saving import back_up
from antiphon.studies.authoring.creation import apply_file
from antiphon.studies.authoring.lifecycle import insert_study, open_study
from antiphon.studies.study_file import parse_design
from antiphon.tracking.songs import load_rated_songs
from antiphon.tracking.training import train_trackers
from antiphon.web.admin.access import cookie_name
from antiphon.web.app import create_app
from benchmarks import admin
from tests.studies.support import Run, create_test_study
from tests.studies.tracking_support import rate

USUAL = {
    "participants": 20,
    "excerpts": 40,
    "files": 10,
    "short clips": 200,
    "songs": 10,
    "raters": 3,
    "studies": 10,
    "accounts": 10,
    "links": 100,
    "new excerpts": 1000,
    "frames": 600,
}
ANSWERS, FEATURES, FRAMES = 50, 12, 90
DIMENSIONS = ("arousal", "valence")


def made_once(method):
    """Like a cached property, for a method with arguments."""

    def remembered(self, *arguments):
        if (method, arguments) not in self.made:
            self.made[method, arguments] = method(self, *arguments)
        return self.made[method, arguments]

    return remembered


class Inputs:
    """One installation and one folder of files, at `times` the usual sizes."""

    def __init__(self, folder, times):
        folder.mkdir()
        self.folder, self.home, self.made = folder, folder / "home", {}
        self.size = {name: size * times for name, size in USUAL.items()}
        self._numbers = count()

    def describe(self, what):
        return f"{self.size[what]:,} {what}"

    def fresh(self, stem):
        """A name that has not been used."""
        return f"{stem}{next(self._numbers)}"

    def empty_home(self):
        """Move to an installation with nothing stored or cached."""
        os.environ["ANTIPHON_HOME"] = str(self.folder / self.fresh("home"))

    def sized(self, what, grows):
        return self.size[what] if what == grows else USUAL[what]

    def _saved(self, table, stem):
        path = self.folder / f"{self.fresh(stem)}.csv"
        table.to_csv(path, index=False)
        return path

    @made_once
    def features(self, rows):
        table = pd.DataFrame(np.random.default_rng(rows).normal(size=(rows, FEATURES))).add_prefix("f")
        return table.assign(item=[f"clip{number}" for number in range(rows)])

    @made_once
    def features_file(self, rows):
        return self._saved(self.features(rows), "features")

    @made_once
    def comparisons_file(self, people, excerpts, answers=ANSWERS):
        """Each participant answers different pairs on each of two dimensions."""
        rng, table, parts = np.random.default_rng(0), self.features(excerpts), []
        pairs, items = np.transpose(np.triu_indices(excerpts, 1)), table["item"].to_numpy()
        for column, dimension in enumerate(DIMENSIONS):
            for person in range(people):
                felt = 1.5 * table[f"f{column}"].to_numpy() + rng.normal(size=excerpts)
                a, b = rng.permuted(rng.choice(pairs, answers, replace=False), axis=1).T
                chosen = np.where(felt[a] - felt[b] > np.sqrt(2) * rng.normal(size=answers), a, b)
                row = {"item_a": items[a], "item_b": items[b], "chosen": items[chosen]}
                parts.append(pd.DataFrame({"participant": f"p{person}", "dimension": dimension, **row}))
        return self._saved(pd.concat(parts), "comparisons")

    @made_once
    def ratings_file(self):
        """Everyone rates ten systems on ten sources."""
        who, system, source = np.indices((self.size["participants"], 10, 10)).reshape(3, -1)
        score = np.random.default_rng(0).normal(5 * system + source, 10).round()
        table = pd.DataFrame({"participant": who, "system": system, "source": source, "score": score})
        return self._saved(table, "ratings")

    def tables(self, grows):
        """The files of comparisons and of features."""
        excerpts = self.sized("excerpts", grows)
        return self.comparisons_file(self.sized("participants", grows), excerpts), self.features_file(
            excerpts
        )

    @made_once
    def dataset(self, grows):
        return antiphon.load_comparisons(*self.tables(grows))

    @made_once
    def fit(self, grows):
        return antiphon.fit(self.dataset(grows))

    @cached_property
    def model_file(self):
        self.fit(None).save(path := self.folder / "model.antiphon")
        return path

    @made_once
    def audio(self, files, seconds, rate=44100):
        """Notes in a little noise, all different."""
        rng, folder = np.random.default_rng(0), self.folder / self.fresh("audio")
        folder.mkdir()
        times = np.arange(round(seconds * rate), dtype=np.float32) / rate
        noise = 0.01 * rng.standard_normal(len(times), np.float32)
        for number in range(files):
            notes = np.sin(rng.uniform(1000, 5000) * times) * np.cos(rng.uniform(2, 8) * times) ** 2
            soundfile.write(folder / f"clip{number}.wav", 0.2 * notes + noise, rate)
        return folder

    def music(self):
        return self.audio(self.size["files"], 15)

    def study_file(self, features):
        """With features from audio, 15 s excerpts. With "own" features or "none", many short clips."""
        slug, clips = self.fresh(features), self.size["short clips"]
        if features == "audio":
            settings = f"audio: {self.music()}"
        else:
            table = self.features_file(clips) if features == "own" else "none"
            settings = f"audio: {self.audio(clips, 0.5)}\nexcerpt: 0.5\nfeatures: {table}"
        path = self.folder / f"{slug}.yaml"
        path.write_text(f"slug: {slug}\nlistening: 0\ncomparisons: 30\nsteps: [compare]\n{settings}\n")
        return path

    def systems_file(self):
        """Ten systems, with as many files of 3 s in all as there are short clips."""
        slug = self.fresh("systems")
        for number, path in enumerate(sorted(self.audio(self.size["short clips"], 3).iterdir())):
            (self.folder / slug / f"system{number % 10}").mkdir(parents=True, exist_ok=True)
            (self.folder / slug / f"system{number % 10}/{number // 10}{path.suffix}").symlink_to(path)
        path = self.folder / f"{slug}.yaml"
        path.write_text(f'slug: {slug}\naudio: {slug}\nsystems: "{{system}}/{{source}}"\n')
        return path

    @made_once
    def catalogue(self, features):
        """The slug of an open study of short clips."""
        path = self.study_file(features)
        open_study(self.site, apply_file(self.site, path, COMMAND_LINE).study.id)
        return path.stem

    def catalogue_file(self, features):
        return self.folder / f"{self.catalogue(features)}.yaml"

    @made_once
    def song(self, number, frames=FRAMES):
        """Frame features, and a curve that follows the first."""
        rng = np.random.default_rng(number)
        song = rng.normal(size=FEATURES) + 0.2 * rng.normal(size=(frames, FEATURES)).cumsum(axis=0)
        return song, 0.5 * np.tanh(song[:, 0]) + 0.05 * rng.normal(size=frames)

    def songs(self, number=None):
        return list(zip(*map(self.song, range(number or self.size["songs"])), strict=True))

    @made_once
    def song_files(self, number=None):
        songs, curves = self.songs(number)
        keys = {"item": np.repeat([f"song{n}" for n in range(len(songs))], FRAMES)}
        keys["time_s"] = np.tile(np.arange(FRAMES) / 2, len(songs))
        frames = pd.DataFrame(np.vstack(songs)).add_prefix("f").assign(**keys)
        ratings = pd.DataFrame({**keys, "arousal": np.concatenate(curves)})
        return self._saved(frames, "frames"), self._saved(ratings, "curves")

    @cached_property
    def tracker(self):
        return antiphon.Tracker().fit(*self.songs(USUAL["songs"]))

    @cached_property
    def trackers_file(self):
        frames, curves = self.song_files(USUAL["songs"])
        path = self.folder / "trackers.npz"
        path.write_bytes(train_trackers(load_rated_songs(frames, [curves]), "blend").to_bytes())
        return path

    @cached_property
    def site(self):
        site = admin.site_in(self.home)
        with site.database.write() as connection:
            for number in range(self.size["studies"]):
                insert_study(connection, parse_design({"slug": f"draft{number}"}))
        return site

    @cached_property
    def manager(self):
        for number in range(self.size["accounts"] - 1):
            set_role(self.site, 1, add_staff(self.site, f"colleague{number}"), "editor")
        return add_staff(self.site, "benchmark", manages_site=True)

    @cached_property
    def client(self):
        """Signed in both as a script and as a browser."""
        client = TestClient(create_app(self.site), base_url="http://localhost").__enter__()
        client.headers["Authorization"] = f"Bearer {issue_token(self.site, self.manager, 'api')}"
        client.cookies[cookie_name(self.site)] = issue_token(self.site, self.manager, "browser")
        return client

    @cached_property
    def first_listener(self):
        return admin.build(self.site, self.size["participants"], np.random.default_rng(0))

    @property
    def study(self):
        """The slug of a study that simulated listeners have finished."""
        return self.first_listener and f"n{self.size['participants']}"

    @cached_property
    def rated_study(self):
        """The slug of a study in which every rater has followed four excerpts."""
        step = {"track": {"input": "plane", "length": 4, "warm_up": 0.5}}
        study = create_test_study(self.site, self.folder, 4, seconds=4.0, slug="rated", steps=[step])
        for _ in range(self.size["raters"]):
            run = Run(self.client, study.slug)
            while run.step["kind"] == "track":
                rate(run)
        return study.slug

    @cached_property
    def followed_song(self):
        """The slug of `rated_study`, once it has trackers and a song's trajectory."""
        api = f"/api/admin/studies/{self.rated_study}/tracking"
        song = (self.audio(1, 15) / "clip0.wav").read_bytes()
        self.client.post(f"{api}/trackers", json={}).raise_for_status()
        run_pending(self.site)
        self.client.post(f"{api}/upload/song?name=song.wav", content=song).raise_for_status()
        run_pending(self.site)
        return self.rated_study

    @cached_property
    def archive(self):
        """A site that holds only a finished study, and its backup."""
        site = admin.site_in(home := self.folder / "archived")
        admin.build(site, self.size["participants"], np.random.default_rng(0))
        back_up(site.database, site.store, path := self.folder / "backup.zip")
        return home, path

import gc
import io
import json
import os
import socket

import boto3
import httpx
import pytest
from distributed import LocalCluster
from fastapi.testclient import TestClient
from moto.server import ThreadedMotoServer
from s3fs import S3FileSystem

from antiphon import parallel
from antiphon.errors import InputError, LostFileError, UnavailableError
from antiphon.storage.site import open_site
from antiphon.storage.store import Store
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.lookup import find_study
from antiphon.web.app import create_app
from tests.studies.support import Run, create_test_study


@pytest.fixture
def bucket(monkeypatch, tmp_path):
    """An empty bucket on loopback. Nothing looks for credentials anywhere else."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    S3FileSystem.clear_instance_cache()
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        **dict.fromkeys(
            ("AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE", "BOTO_CONFIG"), str(tmp_path / "none")
        ),
    }.items():
        monkeypatch.setenv(name, value)
    boto3.client("s3").create_bucket(Bucket="listening")
    yield "s3://listening/antiphon"
    httpx.post(f"{os.environ['AWS_ENDPOINT_URL']}/moto-api/reset", trust_env=False)
    server.stop()


def test_machines_share_postgresql_and_s3_and_nothing_else(bucket, cluster, monkeypatch, tmp_path, antiphon):
    monkeypatch.setenv("ANTIPHON_DATABASE_URL", cluster.new_database())
    monkeypatch.setenv("ANTIPHON_STORE_URL", bucket)
    create_test_study(open_site(), tmp_path / "tones", 3, features="audio")
    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "another machine"))
    client = TestClient(create_app(), base_url="http://localhost")
    run = Run(client)
    assert client.get(run.step["clips"][0], headers={"range": "bytes=0-3"}).content == b"fLaC"
    assert run.finish()["outcome"] == "completed"
    assert len(boto3.client("s3").list_objects_v2(Bucket="listening")["Contents"]) == 7

    assert antiphon("backup", tmp_path / "backup.zip").code == 0
    monkeypatch.delenv("ANTIPHON_DATABASE_URL")
    monkeypatch.delenv("ANTIPHON_STORE_URL")
    assert antiphon("restore", tmp_path / "backup.zip").code == 0
    laptop = open_site()
    assert len(laptop.store.keys()) == 7
    assert len(study_dataset(laptop, find_study(laptop, "test")).comparisons) == 6


class BreakingOff(io.BytesIO):
    """A file that can be hashed, but whose copying is interrupted after `size` bytes."""

    def __init__(self, content, size, error):
        super().__init__(content)
        self._size, self._error = size, error

    def read(self, size):
        if self.tell() >= self._size:
            raise self._error
        return super().read(size)


@pytest.mark.parametrize(
    ("megabytes", "error"), [(2, KeyboardInterrupt), (2, ValueError), (52, KeyboardInterrupt)]
)
def test_an_interrupted_write_leaves_nothing_in_the_bucket(bucket, tmp_path, megabytes, error):
    """s3fs sends a small file at once, and a large one in parts of 50 MiB."""
    store, content, s3 = Store(bucket, tmp_path), bytes((megabytes + 1) << 20), boto3.client("s3")
    with pytest.raises(error):
        store.put_file(BreakingOff(content, megabytes << 20, error))
    gc.collect()
    assert store.keys() == []
    assert "Uploads" not in s3.list_multipart_uploads(Bucket="listening")
    assert store.get(store.put(content)) == content


def test_a_damaged_object_is_never_handed_out_and_is_mended(bucket, tmp_path):
    store = Store(bucket, tmp_path)
    key = store.put(b"the whole sound")
    boto3.client("s3").put_object(Bucket="listening", Key=f"antiphon/{key[:2]}/{key}", Body=b"the whole")
    with pytest.raises(LostFileError):
        store.get(key)
    store.put(b"the whole sound")
    store.path(key).write_bytes(b"this machine's copy")
    assert store.get(key) == b"the whole sound"


def test_a_bucket_out_of_reach_is_explained_and_stops_no_backup(bucket, monkeypatch, tmp_path, antiphon):
    monkeypatch.setenv("ANTIPHON_STORE_URL", bucket)
    create_test_study(open_site(), tmp_path / "tones", 2)
    with pytest.raises(UnavailableError, match=r"s3://nowhere/antiphon: .*bucket does not exist"):
        Store("s3://nowhere/antiphon", tmp_path).put(b"sound")
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    S3FileSystem.clear_instance_cache()
    (tmp_path / "study.yaml").write_text("slug: other\naudio: tones\n")
    assert "Set AWS_ACCESS_KEY_ID" in antiphon("study", "create", tmp_path / "study.yaml").err
    saved = antiphon("backup", tmp_path / "backup.zip")
    assert saved.code == 0 and "test: tone00.wav" in saved.err


def test_a_dask_cluster_without_workers_says_so(monkeypatch):
    monkeypatch.setattr(parallel, "_WAIT_FOR_WORKERS_SECONDS", 0.5)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as dask:
        monkeypatch.setenv("ANTIPHON_CLUSTER_ADDRESS", dask.scheduler_address)
        with pytest.raises(InputError, match="has had no workers"):
            parallel.fan_out(abs, [1, 2], what="")


def test_a_port_that_is_no_dask_scheduler_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(parallel, "_WAIT_FOR_SCHEDULER_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("ANTIPHON_CLUSTER_ADDRESS", f"127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(InputError, match="no scheduler answers there"):
            parallel.fan_out(abs, [1, 2], what="")


def test_a_dask_scheduler_that_ends_midway_is_named(monkeypatch):
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as dask:
        monkeypatch.setenv("ANTIPHON_CLUSTER_ADDRESS", dask.scheduler_address)
        awaited = parallel._awaited
        monkeypatch.setattr(parallel, "_awaited", lambda *given: dask.close() or awaited(*given))
        with pytest.raises(InputError, match=r"connection to the Dask cluster at .* was lost"):
            parallel.fan_out(abs, [1, 2], what="")


def test_a_dask_cluster_gives_the_same_results(music, antiphon, monkeypatch, tmp_path):
    answers = tmp_path / "answers.csv"
    rows = [
        f"p{p},d,tone0{a},tone0{b},tone0{a if (a + b + p) % 5 else b}"
        for p in range(2)
        for a in range(6)
        for b in range(a)
    ]
    answers.write_text("\n".join(["participant,dimension,item_a,item_b,chosen", *rows]))

    def results(name):
        monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / name))
        items = tmp_path / "items.csv"
        commands = [
            ("features", music, "--out", items),
            ("evaluate", answers, "--features", items, "--fractions", "1.0", "--json"),
            ("simulate", "--excerpts", "6", "--participants", "4", "--answers", "5", "--repeats", "2"),
        ]
        ran = [antiphon(*command) for command in commands]
        assert [each.code for each in ran] == [0, 0, 0], [each.err for each in ran]
        return items.read_text(), json.loads(ran[1].out), ran[2].out

    local = results("local")
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as dask:
        monkeypatch.setenv("ANTIPHON_CLUSTER_ADDRESS", dask.scheduler_address)
        assert results("cluster") == local
        assert dask.scheduler.transition_counter > 0

import os
import stat

import pytest

from antiphon.files import scratch_file, whole_file


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "result"
    path.write_bytes(b"old")
    with pytest.raises(ZeroDivisionError), whole_file(path) as file:
        file.write(bytes(1 // 0))
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(("private", "mode"), [(True, 0o600), (False, 0o644)])
def test_only_its_owner_reads_a_private_file(tmp_path, private, mode):
    path, before = tmp_path / "new" / "result", os.umask(0o022)
    try:
        with whole_file(path, private=private) as file:
            file.write(b"new")
    finally:
        os.umask(before)
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", mode)


def test_what_a_killed_process_left_is_cleared_after_a_day(tmp_path):
    (old := tmp_path / "scratch" / "old").mkdir(parents=True)
    (old / "file").write_bytes(b"sound")
    os.utime(old, (0, 0))
    with scratch_file(tmp_path) as first, scratch_file(tmp_path):
        assert first.parent.exists() and not old.exists()

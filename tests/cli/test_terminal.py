import signal
import sys
import weakref
from unittest.mock import Mock

import numpy as np
import pytest
import soundfile

from antiphon.cli import terminal
from antiphon.storage import site


def test_a_log_gets_a_line_per_phase_and_then_one_every_five_seconds(capsys, monkeypatch):
    clock = iter([0, 1, 6, 7, 8])
    monkeypatch.setattr(terminal, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    with terminal.progress_bars() as progress:
        for done in range(4):
            progress("Fitting", done, 4)
        progress("Drawing", 0, 1)
    assert capsys.readouterr().err.splitlines() == ["Fitting ...", "Fitting: 2 of 4", "Drawing ..."]


def test_no_database_is_closed_while_a_study_is_made_and_opened(antiphon, monkeypatch, tmp_path):
    (tmp_path / "music").mkdir()
    for pitch in range(1, 5):
        soundfile.write(tmp_path / f"music/{pitch}.wav", 0.1 * np.sin(np.arange(44100) * pitch / 20), 44100)
    file = tmp_path / "study.yaml"
    file.write_text("{slug: s, title: S, audio: music, dimensions: [arousal], comparisons: 3}")
    connect = Mock(wraps=site.connect)
    monkeypatch.setattr(site, "connect", connect)
    assert antiphon("study", "create", file, "--open").code == 0
    assert connect.call_count == 1


def test_ctrl_c_in_a_finalizer_stops_the_command_without_a_traceback(monkeypatch):
    monkeypatch.setattr(sys, "unraisablehook", shown := Mock())
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with terminal.interrupts_remembered(), terminal.progress_bars() as progress:
        weakref.finalize(set(), signal.raise_signal, signal.SIGINT)
        with pytest.raises(KeyboardInterrupt):
            progress("Fitting", 0, 1)
    signal.signal(signal.SIGINT, before)
    assert not shown.called

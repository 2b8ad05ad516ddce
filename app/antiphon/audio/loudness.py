"""Loudness and true peak by ITU-R BS.1770-4, in memory that does not grow with the sound."""

import math
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from antiphon.arrays import Floats, Samples
from antiphon.audio import RATE

SILENCE_LUFS = -70.0

_STEP = RATE // 10
_STEPS_IN_BLOCK = 4
_OFFSET_DB = -0.691
_USUAL_LUFS = -23.0
# The filter runs by overlap-save, and rings for far less than the history kept.
_FFT_SIZE, _CHUNK = 1 << 15, 6 * _STEP
_HISTORY = _FFT_SIZE - _CHUNK
# The standard's shelf and high-pass, as (numerator, denominator) at 48 kHz.
_K_WEIGHTING = (
    ((1.53512485958697, -2.69169618940638, 1.19839281085285), (1.0, -1.69065929318241, 0.73248077421585)),
    ((1.0, -2.0, 1.0), (1.0, -1.99004745483398, 0.99007225036621)),
)
_PEAK_CHUNK, _PEAK_MARGIN = 1 << 14, 256


def amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def decibels(amplitude: float) -> float:
    return 20 * math.log10(amplitude) if amplitude > 0 else -math.inf


@cache
def _response() -> NDArray[np.complex64]:
    z = np.exp(2j * np.pi * np.fft.rfftfreq(_FFT_SIZE, 1 / RATE) / 48_000)
    stages = [
        np.polyval(numerator, z) / np.polyval(denominator, z) for numerator, denominator in _K_WEIGHTING
    ]
    return np.asarray(np.prod(stages, axis=0), np.complex64)


class Meter:
    """Takes a sound block by block, and gives its K-weighted power in each 100 ms."""

    def __init__(self) -> None:
        self._pending = np.zeros((2, _HISTORY), np.float32)
        self._powers: list[Floats] = []

    def add(self, samples: Samples) -> "Meter":
        for first in range(0, len(samples), _CHUNK):
            self._pending = np.hstack([self._pending, samples[first : first + _CHUNK].T])
            if self._pending.shape[1] >= _FFT_SIZE:
                self._powers.append(_step_powers(self._pending[:, :_FFT_SIZE]))
                self._pending = self._pending[:, _CHUNK:]
        return self

    def watching(self, blocks: Iterable[Samples]) -> Iterator[Samples]:
        for block in blocks:
            self.add(block)
            yield block

    def powers(self) -> Floats:
        frames = self._pending.shape[1] - _HISTORY
        if not self._powers and 0 < frames < _STEPS_IN_BLOCK * _STEP:
            # The standard leaves a sound shorter than its block unmeasured. Here it is one block.
            return _step_powers(self._pending, frames).repeat(_STEPS_IN_BLOCK)
        return np.concatenate([*self._powers, _step_powers(self._pending)])


def _step_powers(chunk: Samples, step: int = _STEP) -> Floats:
    steps = (chunk.shape[1] - _HISTORY) // step
    # With its default norm, NumPy's forward transform goes by double precision, five times as slowly.
    weighted = np.fft.irfft(np.fft.rfft(chunk, _FFT_SIZE, norm="ortho") * _response(), norm="ortho")
    squares = weighted[:, _HISTORY : _HISTORY + steps * step].reshape(2, steps, step) ** 2
    return np.asarray(squares.mean(axis=2).sum(axis=0), np.float64)


def gated_loudness(powers: Floats) -> float:
    """Integrated loudness in LUFS from a meter's powers; -inf for silence."""
    if len(powers) < _STEPS_IN_BLOCK:
        return -math.inf
    blocks = sliding_window_view(powers, _STEPS_IN_BLOCK).mean(axis=1)
    found = _above_gates(blocks, SILENCE_LUFS)
    if -math.inf < found < _USUAL_LUFS:
        # Levelling lifts a quiet sound's softer parts over the absolute gate, so they must count now.
        return _above_gates(blocks, SILENCE_LUFS + found - _USUAL_LUFS)
    return found


def _above_gates(blocks: Floats, gate: float) -> float:
    blocks = blocks[blocks > 10 ** ((gate - _OFFSET_DB) / 10)]
    if not len(blocks):
        return -math.inf
    return _OFFSET_DB + 10 * math.log10(blocks[blocks > blocks.mean() / 10].mean())


def integrated_loudness(samples: Samples) -> float:
    return gated_loudness(Meter().add(samples).powers())


def true_peak(samples: Samples) -> float:
    """The highest level between the samples too, in dBTP, by oversampling four times."""
    firsts = range(0, len(samples), _PEAK_CHUNK)
    chunks = sorted(((float(np.abs(samples[i : i + _PEAK_CHUNK]).max()), i) for i in firsts), reverse=True)
    peak = 0.0
    for sample_peak, first in chunks:
        # Peaks between samples stay well within 6 dB of the samples around them.
        if 2 * sample_peak <= peak:
            break
        before = min(first, _PEAK_MARGIN)
        fine = soxr.resample(samples[first - before : first + _PEAK_CHUNK + _PEAK_MARGIN], 1, 4)
        peak = max(peak, sample_peak, float(np.abs(fine[4 * before : 4 * (before + _PEAK_CHUNK)]).max()))
    return decibels(peak)

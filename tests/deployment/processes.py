"""Antiphon's commands as real processes on loopback."""

import os
import subprocess
import sys
import time
import urllib.request

from tests.ports import unused_port


class Process:
    """`antiphon ARGUMENTS`, with extra environment variables."""

    def __init__(self, *arguments, open_files=None, **environment):
        self._command = [sys.executable, "-m", "antiphon", *map(str, arguments)]
        if open_files:
            self._command = ["sh", "-c", f'ulimit -Sn {open_files} && exec "$@"', "sh", *self._command]
        self._environment = os.environ | environment
        self.start()

    def start(self):
        self.process = subprocess.Popen(self._command, env=self._environment, stdout=subprocess.DEVNULL)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()


class Server(Process):
    def __init__(self, *arguments, **environment):
        port = unused_port()
        self.url = f"http://127.0.0.1:{port}"
        super().__init__("serve", "--port", port, *arguments, **environment)

    def ready(self):
        wait_for(f"{self.url}/readyz")
        return self


def wait_for(url, seconds=120):
    deadline = time.monotonic() + seconds
    while True:
        try:
            return urllib.request.urlopen(url, timeout=5).close()
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def eventually(check):
    deadline = time.monotonic() + 60
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.05)

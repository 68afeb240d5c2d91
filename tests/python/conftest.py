import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import gmine

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session", params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and "yes" not in gmine.devices()["supported"]:
        pytest.skip("there is no usable GPU")
    return request.param


@pytest.fixture(scope="session")
def context(device):
    return gmine.Context(device=device)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def karate():
    return ROOT / "datasets" / "karate.el"


@pytest.fixture
def run_script():
    """Runs code in an interpreter of its own, where a hang is a failure, and gives what it printed."""

    def run(code, *arguments):
        command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run

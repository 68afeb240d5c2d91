"""Makes graph files, and runs gmine on them."""

import csv
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


class BenchError(Exception):
    """A run failed, or its result is wrong."""


class MissingGraphError(Exception):
    """A real graph has not been fetched."""


@dataclass(frozen=True)
class Run:
    rows: list[dict[str, str]]
    report: dict[str, str]
    """What --stats printed."""
    process_seconds: float
    resident_bytes: int

    def seconds(self, phase: str) -> float:
        return self.process_seconds if phase == "process" else float(self.report[f"seconds.{phase}"])


class Runner:
    def __init__(self, build: Path, folder: Path) -> None:
        self.gmine = (build / "gmine").resolve()
        self.graphgen = (build / "graphgen").resolve()
        self.folder = folder.resolve()
        for program in (self.gmine, self.graphgen):
            if not program.is_file():
                raise BenchError(f"there is no {program}; build gmine first, or name its folder with --build")

    def best_device(self) -> str:
        return next((row["device"] for row in self.run(["devices"]).rows if row["supported"] == "yes"), "cpu")

    def run(self, arguments: Sequence[str | Path]) -> Run:
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            # A child inherits this process's peak memory, which an earlier large table has raised. 5 resets it.
            Path("/proc/self/clear_refs").write_text("5")
            start = time.perf_counter()
            process = subprocess.Popen([self.gmine, *arguments, "--stats", "--quiet"], stdout=output, stderr=errors)
            # Only wait4 gives the peak memory of one child.
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if process.returncode:
                raise BenchError(f"gmine ended with status {process.returncode}: {errors.read().strip()}")
            report = dict(re.findall(r"^([\w.]+): (.*)$", errors.read(), re.MULTILINE))
            return Run(list(csv.DictReader(output, delimiter="\t")), report, seconds, usage.ru_maxrss * 1024)

    def text_file(self, graph: str, ids: str = "numbers") -> Path:
        """The file for a name such as social20. It is kept, since the generator's bytes never change."""
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / (f"{graph}.el" if ids == "numbers" else f"{graph}-{ids}.el")
        if not path.exists():
            partial = path.with_suffix(f".{os.getpid()}.partial")
            try:
                with partial.open("wb") as file:
                    if subprocess.call([self.graphgen, graph[:-2], graph[-2:], ids], stdout=file):
                        raise BenchError(f"graphgen could not write {path}")
                partial.rename(path)
            finally:
                partial.unlink(missing_ok=True)
        return path

    def fetched_file(self, graph: str) -> Path:
        """A file or folder of that name, with any extensions."""
        for path in sorted(self.folder.glob(f"{graph}*")):
            if path.name.partition(".")[0] == graph:
                return path
        raise MissingGraphError(f"there is no {graph} in {self.folder}")

    def stored_file(self, graph: str) -> Path:
        """Written afresh, so that it is what this build of gmine would write."""
        text = self.text_file(graph)
        self.run(["convert", text, text.with_suffix(".gmg")])
        return text.with_suffix(".gmg")

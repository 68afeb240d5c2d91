"""Checks gmine's results against recorded counts."""

import csv
from array import array
from pathlib import Path

from jobs import Job
from runner import BenchError, Run

CENSUS_ROWS = {"3": 2, "4": 6, "5": 21}
ORBIT_COLUMNS = {"4": 15, "5": 73}

# For ORCA's vertex orbits from 1 on: the graphlet, and how many of its vertices lie in the orbit.
ORBITS = [
    ("wedge", 2), ("wedge", 1), ("triangle", 3), ("4-path", 2), ("4-path", 2), ("4-star", 3), ("4-star", 1),
    ("4-cycle", 4), ("tailed-triangle", 1), ("tailed-triangle", 2), ("tailed-triangle", 1), ("diamond", 2),
    ("diamond", 2), ("4-clique", 4),
]  # fmt: skip


class Reference:
    def __init__(self, path: Path) -> None:
        with path.open(newline="") as file:
            rows = csv.DictReader(file, delimiter="\t")
            try:
                self.counts = {(row["graph"], row["counted"]): int(row["count"]) for row in rows}
            except (KeyError, TypeError, ValueError):
                raise BenchError(
                    f"{path}, line {rows.line_num}: a graph, what is counted and a count are needed"
                ) from None

    def recorded(self, graph: str, counted: str) -> int:
        if (graph, counted) not in self.counts:
            raise BenchError(f"no count of {counted} is recorded for {graph}")
        return self.counts[graph, counted]

    def expect(self, graph: str, counted: str, actual: int, times: int = 1) -> None:
        expected = times * self.recorded(graph, counted)
        if actual != expected:
            raise BenchError(f"wrong count for {counted}: {actual}, not {expected}")

    def check_sum(self, graph: str, job: Job, run: Run) -> None:
        """An estimate's bounds must hold the sum."""
        counted = f"sum of {job.name}"
        if "--error" not in job.arguments:
            self.expect(graph, counted, sum(int(row[job.summed]) for row in run.rows))
            return
        low, high = (sum(int(row[bound]) for row in run.rows) for bound in ("low", "high"))
        if not low <= self.recorded(graph, counted) <= high:
            raise BenchError(f"wrong bounds for {counted}: {low} to {high}, not around {self.recorded(graph, counted)}")

    def check(self, graph: str, arguments: list[str], run: Run) -> None:
        """The arguments are a command, and options that each have a value."""
        command, options = arguments[0], dict(zip(arguments[1::2], arguments[2::2], strict=True))
        if command == "orbits":
            self.check_orbits(graph, Path(options["--output"]), ORBIT_COLUMNS[options["--size"]])
            return
        if command == "count-patterns":
            row_count = sum(CENSUS_ROWS[size] for size in options.get("--size", "3-4").split("-"))
            counts = {row["name"]: row["count"] for row in run.rows}
        elif command == "count-cliques":
            row_count = 1
            counts = {"triangle" if row["size"] == "3" else f"{row['size']}-clique": row["count"] for row in run.rows}
        else:
            row_count = 1
            counts = {f"non-induced {options['--pattern']}": row["count"] for row in run.rows}
        if len(counts) != row_count:
            raise BenchError(f"{len(counts)} counts came, not {row_count}")
        for counted, count in counts.items():
            self.expect(graph, counted, int(count))

    def check_orbits(self, graph: str, npy_file: Path, columns: int) -> None:
        """An orbit's column must add up to its graphlet's count, once for each vertex in the orbit."""
        with npy_file.open("rb") as file:
            file.seek(8)
            file.seek(int.from_bytes(file.read(2), "little"), 1)
            cells = array("Q", file.read())
        for orbit, (graphlet, vertices) in enumerate(ORBITS, 1):
            self.expect(graph, graphlet, sum(cells[orbit::columns]), vertices)

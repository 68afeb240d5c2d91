"""What is measured, on which graphs, and how it is shown."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from jobs import JOBS, Job
from reference import Reference
from runner import Run, Runner

SIZES = ("tiny", "small", "large")

SCALING_JOBS = [("census5", "count-patterns --size 5"), ("clique6", "count-cliques --size 6")]
SCALING_GRAPHS = {"tiny": "social14", "small": "social16", "large": "social20"}
LOADING_GRAPHS = {
    "tiny": ("social14", "social16"),
    "small": ("social16", "social20"),
    "large": ("social18", "social22"),
}
ID_STYLES = ("numbers", "wide", "text", "long-text")
KARATE = Path(__file__).resolve().parents[2] / "datasets/karate.el"

PHASES = ("load", "build", "mine", "process")
HEADER = f"{'':40}{'device':>7}" + "".join(f"{phase + ' s':>10}" for phase in PHASES)
HEADER += "".join(f"{memory + ' MiB':>13}" for memory in ("host", "resident", "device"))


@dataclass(frozen=True)
class Figures:
    """The least time for each phase, and the highest peaks, of some runs."""

    seconds: dict[str, float]
    host_bytes: int
    resident_bytes: int
    device_bytes: int

    @staticmethod
    def of(runs: list[Run]) -> "Figures":
        return Figures(
            {phase: min(run.seconds(phase) for run in runs) for phase in PHASES},
            max(int(run.report["peak_host_bytes"]) for run in runs),
            max(run.resident_bytes for run in runs),
            max(int(run.report["peak_device_bytes"]) for run in runs),
        )

    def __str__(self) -> str:
        peaks = (self.host_bytes, self.resident_bytes, self.device_bytes)
        times = "".join(f"{self.seconds[phase]:10.4f}" for phase in PHASES)
        return times + "".join(f"{peak / 2**20:13.1f}" for peak in peaks)


class Session:
    def __init__(self, runner: Runner, reference: Reference, device: str, repeats: int) -> None:
        self.runner, self.reference, self.device, self.repeats = runner, reference, device, repeats
        self.loads: dict[tuple[str, str], Figures] = {}
        self.measured: dict[str, Figures] = {}

    def measure(
        self, label: str, graph: str, file: Path, arguments: list[str], repeats: int = 0, job: Job | None = None
    ) -> Figures:
        """Runs, checks every result, and prints a row."""
        runs = []
        for _ in range(repeats or self.repeats):
            runs.append(self.runner.run([*arguments, file]))
            if job and job.summed:
                self.reference.check_sum(graph, job, runs[-1])
            else:
                self.reference.check(graph, arguments, runs[-1])
        figures = self.measured[label] = Figures.of(runs)
        print(f"{label:40}{runs[0].report['device']:>7}{figures}", flush=True)
        return figures

    def load(self, graph: str, form: str) -> Figures:
        """Counting triangles shows that the graph came through whole."""
        if (graph, form) not in self.loads:
            file = self.runner.stored_file(graph) if form == "gmg" else self.runner.text_file(graph, form)
            arguments = ["count-cliques", "--size", "3", "--device", self.device]
            self.loads[graph, form] = self.measure(f"loading/{form} {graph}", graph, file, arguments)
        return self.loads[graph, form]


def show_ratio(what: str, above: float, below: float) -> None:
    print(f"    {what}: {above / max(below, 1e-6):.2f}", flush=True)


def run_job(name: str, job: Job, graph: str, session: Session) -> None:
    if graph in job.real.split():
        file = session.runner.fetched_file(graph)
    else:
        file = session.runner.text_file(graph, "timed" if "--time" in job.arguments else "numbers")
    with tempfile.TemporaryDirectory() as folder:
        output = ["--format", "npy", "--output", f"{folder}/orbits.npy"] if job.name.startswith("orbits") else []
        session.measure(name, graph, file, [*job.arguments.split(), "--device", session.device, *output], job=job)


def run_loading(ids: str, smaller: str, larger: str, session: Session) -> None:
    numbers, small, large = session.load(larger, "numbers"), session.load(smaller, ids), session.load(larger, ids)
    show_ratio(f"load time, {larger} to {smaller}", large.seconds["load"], small.seconds["load"])
    show_ratio(f"host memory, {larger} to {smaller}", large.host_bytes, small.host_bytes)
    if ids != "numbers":
        show_ratio(f"load time, {ids} to numbers", large.seconds["load"], numbers.seconds["load"])


def run_stored(graph: str, session: Session) -> None:
    text, stored = (session.load(graph, form).seconds for form in ("numbers", "gmg"))
    show_ratio("load time, text to .gmg", text["load"], stored["load"])
    show_ratio("load and build time, text to .gmg", text["load"] + text["build"], stored["load"] + stored["build"])


def run_scaling(name: str, job: str, graph: str, session: Session) -> None:
    file, arguments = session.runner.text_file(graph), [*job.split(), "--device", "cpu"]
    every = session.measure(f"{name}, all threads", graph, file, arguments)
    one = session.measure(f"{name}, 1 thread", graph, file, [*arguments, "--threads", "1"], repeats=1)
    for phase in ("build", "mine"):
        show_ratio(f"{phase} time, 1 thread to all", one.seconds[phase], every.seconds[phase])


def run_first_example(name: str, session: Session) -> None:
    session.measure(name, "karate", KARATE, ["count-patterns"])


@dataclass(frozen=True)
class Case:
    name: str
    run: Callable[[Session], None]


def cases(size: str, device: str) -> Iterator[Case]:
    for job in JOBS:
        if device != "cpu" or not job.needs_gpu:
            generated = {"tiny": "social14" if job.small else "", "small": job.small, "large": job.large}[size]
            for kind, graphs in (("real", job.real if size != "tiny" else ""), ("jobs", generated)):
                for graph in graphs.split():
                    name = f"{kind}/{job.name} {graph}"
                    yield Case(name, partial(run_job, name, job, graph))
    smaller, larger = LOADING_GRAPHS[size]
    for ids in ID_STYLES:
        yield Case(f"loading/{ids} {smaller} {larger}", partial(run_loading, ids, smaller, larger))
    yield Case(f"loading/gmg {larger}", partial(run_stored, larger))
    for job_name, arguments in SCALING_JOBS:
        name = f"scaling/{job_name} {SCALING_GRAPHS[size]}"
        yield Case(name, partial(run_scaling, name, arguments, SCALING_GRAPHS[size]))
    yield Case("startup/census4 karate", partial(run_first_example, "startup/census4 karate"))

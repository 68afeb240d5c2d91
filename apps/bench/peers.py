"""Sets measured times beside the recorded ones of other programs, as a table and a chart."""

import csv
import math
from dataclasses import dataclass
from html import escape
from pathlib import Path

from runner import BenchError
from suites import Figures

OURS, THEIRS = "#0072b2", "#d55e00"
LEFT, WIDTH, TOP, ROW = 330, 440, 50, 22


@dataclass(frozen=True)
class Comparison:
    job: str
    graph: str
    seconds: dict[str, float]
    peer: str
    peer_seconds: float
    phase: str
    """What the peer's time covers: mine or process."""

    @property
    def ratio(self) -> str:
        return figure(self.peer_seconds / self.seconds[self.phase])


def figure(value: float) -> str:
    """Two digits, with no exponent."""
    return f"{float(f'{value:.2g}'):,.{max(0, 1 - math.floor(math.log10(value)))}f}"


def compare(peers: Path, measured: dict[str, Figures]) -> list[Comparison]:
    with peers.open(newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["case"] in measured]
    if not rows:
        raise BenchError(f"none of these cases has a peer in {peers}")
    return [
        Comparison(
            row["job"],
            row["case"].split()[1] + ("" if row["case"].startswith("real/") else "*"),
            measured[row["case"]].seconds,
            row["peer"],
            float(row["seconds"]),
            row["phase"],
        )
        for row in rows
    ]


def table(comparisons: list[Comparison]) -> str:
    """In Markdown. The time that is compared is bold."""
    lines = ["| job | graph | mining, s | process, s | best peer | its time, s | ratio |", "|---" * 7 + "|"]
    for one in comparisons:
        ours = [
            f"**{figure(one.seconds[p])}**" if p == one.phase else figure(one.seconds[p]) for p in ("mine", "process")
        ]
        cells = [one.job, one.graph.replace("*", "\\*"), *ours, one.peer, figure(one.peer_seconds), one.ratio]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def marks(ours: float, theirs: float, y: float) -> str:
    return (
        f'<circle cx="{ours:.1f}" cy="{y}" r="5" fill="{OURS}"/>'
        f'<rect x="{theirs - 4.5:.1f}" y="{y - 4.5}" width="9" height="9" fill="{THEIRS}"/>'
    )


def chart(comparisons: list[Comparison]) -> str:
    """Each row has two marks on a logarithmic scale."""
    times = [time for one in comparisons for time in (one.seconds[one.phase], one.peer_seconds)]
    first, last = math.floor(math.log10(min(times))), math.floor(math.log10(max(times))) + 1
    bottom = TOP + ROW * len(comparisons)

    def place(seconds: float) -> float:
        return LEFT + WIDTH * (math.log10(seconds) - first) / (last - first)

    parts = [marks(LEFT, LEFT + 80, 20), text(LEFT + 10, 20, "gmine"), text(LEFT + 90, 20, "the best peer")]
    for power in range(first, last + 1):
        x = place(10.0**power)
        parts += [
            f'<path d="M{x:.1f} {TOP - 14}V{bottom - 8}" stroke="#ddd"/>',
            text(x, bottom + 4, f"{10.0**power:g}", "middle"),
        ]
    parts.append(text(LEFT + WIDTH / 2, bottom + 26, "seconds; * marks a generated graph", "middle"))
    for row, one in enumerate(comparisons):
        y, ours, theirs = TOP + ROW * row, place(one.seconds[one.phase]), place(one.peer_seconds)
        whole = ", whole process" if one.phase == "process" else ""
        parts += [
            text(LEFT - 12, y, f"{one.job}, {one.graph}{whole}", "end"),
            f'<path d="M{ours:.1f} {y}H{theirs:.1f}" stroke="#999" stroke-width="2"/>',
            marks(ours, theirs, y),
            text(max(ours, theirs) + 10, y, f"{one.peer}, {one.ratio}\N{MULTIPLICATION SIGN}"),
        ]
    width, height = LEFT + WIDTH + 110, bottom + 42
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
            'font-family="sans-serif" font-size="12" fill="#222">',
            "<title>The times of gmine and of the best peer for each job</title>",
            f'<rect width="{width}" height="{height}" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )

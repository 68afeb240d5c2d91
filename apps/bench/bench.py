#!/usr/bin/env python3
"""Times gmine on real and generated graphs, and checks every count. Exits with 1 if a run fails or a count is wrong."""

import argparse
import re
import sys
from pathlib import Path

from peers import chart, compare, table
from reference import Reference
from runner import BenchError, MissingGraphError, Runner
from suites import HEADER, SIZES, Session, cases

HERE = Path(__file__).resolve().parent


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def regex(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "only",
        nargs="?",
        type=regex,
        default="",
        metavar="REGEX",
        help="run the cases that match, as --list shows them",
    )
    add("--list", action="store_true", help="name the cases, and run nothing")
    add("--build", type=Path, default=HERE.parent.parent / "build", metavar="DIR", help="holds gmine and graphgen")
    add("--device", help="cpu, cuda or cuda:N; by default a GPU if there is one")
    add("--size", choices=SIZES, help="of the graphs; by default large on a GPU and small on a CPU")
    add("--repeats", type=positive, default=3, metavar="N", help="show the best of N runs; default 3")
    add("--graphs", type=Path, metavar="DIR", help="holds the graphs; by default bench-graphs in the build")
    add("--reference", type=Path, default=HERE / "reference_counts.tsv", metavar="FILE", help="the right counts")
    add("--chart", type=Path, metavar="FILE.svg", help="draw the cases that have a peer, and print them as a table")
    return parser.parse_args()


def run_cases(arguments: argparse.Namespace) -> int:
    runner = Runner(arguments.build, arguments.graphs or arguments.build / "bench-graphs")
    device = arguments.device or runner.best_device()
    size = arguments.size or ("small" if device == "cpu" else "large")
    chosen = [case for case in cases(size, device) if arguments.only.search(case.name)]
    if not chosen:
        raise BenchError(f"no case matches '{arguments.only.pattern}'; --list names them")
    if arguments.list:
        print(*(case.name for case in chosen), sep="\n")
        return 0

    session = Session(runner, Reference(arguments.reference), device, arguments.repeats)
    failures = skipped = 0
    print(HEADER, flush=True)
    for case in chosen:
        try:
            case.run(session)
        except BenchError as error:
            failures += 1
            print(f"{case.name}: FAILED: {error}", flush=True)
        except MissingGraphError as error:
            skipped += 1
            print(f"{case.name}: skipped: {error}", flush=True)
    ran = len(chosen) - skipped
    print(f"{ran - failures} of {ran} cases gave the right counts" + (f"; {skipped} were skipped" if skipped else ""))
    if arguments.chart:
        comparisons = compare(HERE / "peers.tsv", session.measured)
        print(table(comparisons))
        arguments.chart.write_text(chart(comparisons))
    return 1 if failures else 0


def main() -> int:
    try:
        return run_cases(read_arguments())
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())

"""Compares a build with pinned.txt, since a program written against a release must keep working.

    python3 tests/interface/check.py BUILD [--add]

--add pins what is new. Nothing here ever removes a pinned fact.
"""

import sys
from pathlib import Path

from facts import all_facts

PINNED = Path(__file__).with_name("pinned.txt")
PREAMBLE = "# What users' programs may rely on, as `subject: fact; fact`. Facts are only ever added: see check.py.\n"


def read_pinned():
    lines = (line.split(": ", 1) for line in PINNED.read_text().splitlines() if not line.startswith("#"))
    return [(subject, fact) for subject, facts in lines for fact in facts.split("; ")]


def as_lines(pairs):
    by_subject = {}
    for subject, fact in pairs:
        by_subject.setdefault(subject, []).append(fact)
    return "".join(f"{subject}: {'; '.join(facts)}\n" for subject, facts in sorted(by_subject.items()))


def main(build, *flags):
    pinned = read_pinned()
    found = list(all_facts(Path(build).resolve()))
    broken = [pair for pair in pinned if pair not in found]
    new = [pair for pair in found if pair not in pinned]
    if broken:
        subjects = {subject for subject, _ in broken}
        instead = as_lines(pair for pair in new if pair[0] in subjects) or "nothing\n"
        sys.exit(
            f"Users' programs rely on this, which no longer holds:\n{as_lines(broken)}\nIn its place is:\n{instead}"
        )
    if new and "--add" not in flags:
        sys.exit(
            f"This is new, and once released it is supported for good:\n{as_lines(new)}\n"
            f"If that is meant, pin it with: python3 tests/interface/check.py {build} --add"
        )
    if new:
        PINNED.write_text(PREAMBLE + as_lines(pinned + new))
    print(f"{len(found)} facts hold, of which {len(new)} were added")


if __name__ == "__main__":
    main(*sys.argv[1:])

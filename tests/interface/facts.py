"""All that a user's program can rely on, as pairs of a subject and one thing that is true of it."""

import ast
import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
JSON_TYPES = {str: "text", int: "number", float: "number"}

# One run for each shape of result.
RUNS = [
    "count-patterns",
    "count-patterns --labels",
    "count-cliques",
    "count-cliques --size 3-4 --per vertex",
    "count-cliques --size 3 --list",
    "count-cliques --size all --maximal --list",
    "match --pattern triangle --per vertex",
    "count-patterns --size 5 --directed --error 0.5",
    "count-cliques --size 3 --error 0.5",
    "match --pattern house --error 0.5",
    "match --pattern triangle --per edge",
    "orbits --directed --size 3",
    "match --pattern house --set strategy=plan",
    "match --pattern triangle --list",
    "frequent --min-support 5",
    "orbits",
    "orbits --size 5",
    "orbits --edges",
    "orbits --edges --size 5",
    "motifs --samples 5",
    "motifs --samples 5 --labels --profile",
    "null-graphs",
    "count-patterns --per graph",
    "frequent --min-support 5 --list-graphs",
    "temporal --time time --within 1w",
    "temporal --time time --within 1w --per vertex",
    "temporal --time time --within 1w --pattern 3-cycle --per vertex",
    "temporal --time time --within 1w --pattern 3-cycle --list",
    "info",
    "info --directed",
]


def output(*command):
    without_gpu = {**os.environ, "CUDA_VISIBLE_DEVICES": "", "LC_ALL": "C"}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=without_gpu).stdout


def library_facts(build):
    library = build / "libgmine.so"
    yield "library", re.search(r"SONAME.*\[(.*)\]", output("readelf", "--dynamic", library))[1]
    for line in output("nm", "--dynamic", "--defined-only", library).splitlines():
        yield f"function {line.split()[-1]}", "exported"


def signature(result, parameters):
    """Without the names of the parameters, which no caller depends on."""
    types = (re.sub(r"(?<=[ *])\w+(?=(\[\w*\])?$)", "", part.strip()).strip() for part in parameters.split(","))
    return f"{result.strip()} ({', '.join(types)})"


def header_facts(header):
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.S)
    for name, value in re.findall(r"^#define (GMINE_\w+) (.+)", text, re.M):
        if name != "GMINE_API":
            yield f"macro {name}", value.strip()
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.M).split())
    for result, name, parameters in re.findall(r"GMINE_API ([^(]*?)(\w+)\((.*?)\);", text):
        yield f"function {name}", signature(result, parameters)
        yield f"function {name}", header.name
    for result, name, parameters in re.findall(r"typedef ([^(;{]*)\(\*(\w+)\)\((.*?)\);", text):
        yield f"callback {name}", signature(result, parameters)
    for name in re.findall(r"typedef struct \w+ (\w+);", text):
        yield "handles", name
    for body, name in re.findall(r"typedef enum \w+ {(.*?)} (\w+);", text):
        value = -1
        for constant, _, given in (part.partition("=") for part in body.split(",") if part.strip()):
            value = int(given, 0) if given else value + 1
            yield f"enum {name}", f"{constant.strip()} = {value}"
    for body, name in re.findall(r"typedef struct \w+ {(.*?)} (\w+);", text):
        members = [member.strip() for member in body.split(";")[:-1]]
        yield from numbered(f"struct {name}", members)
        # Only what the library itself fills in may grow.
        if name not in ("gmine_option", "gmine_batch"):
            yield f"struct {name}", f"{len(members)} members"


def numbered(subject, items):
    for position, item in enumerate(items):
        yield subject, f"{position} {item}"


def option_facts(build):
    for line in output(build / "tests/interface/list_options").splitlines():
        option, *facts = line.split("\t")
        for fact in facts:
            yield f"option {option}", fact
    commands = output(build / "gmine", "--help").split("Commands:\n")[1].split("\n\n")[0]
    for command in re.findall(r"^  (\S+)", commands, re.M):
        for flag in re.findall(r"^  (--\S+)", output(build / "gmine", command, "--help"), re.M):
            yield f"flags of {command}", flag


def json_keys(value, path=""):
    if not isinstance(value, dict):
        yield f"{path[1:]} {JSON_TYPES[type(value)]}"
        return
    for key, inner in value.items():
        yield from json_keys(inner, f"{path}.{key}")


def output_facts(build):
    def run(arguments, form):
        command, *options = arguments.split()
        name = "amino_acids.lg" if {"graph", "--list-graphs"} & set(options) else "karate_clubs.lg"
        graph = [] if command == "devices" else [ROOT / "datasets" / ("payments.csv" if "--time" in options else name)]
        return output(build / "gmine", command, *graph, *options, "--format", form, "--quiet")

    def heading(arguments):
        return run(arguments, "tsv").split("\n")[0].split("\t")

    yield from numbered("columns of devices", heading("devices"))
    for arguments in RUNS:
        result = json.loads(run(arguments, "json"))
        row = result.pop("rows")[0]
        assert list(row) == heading(arguments), f"TSV and JSON have different columns in {arguments}"
        columns = list(json_keys(row))
        orbits = [column for column in columns if re.match(r"o\d+ ", column)]
        if orbits and orbits == columns[-len(orbits) :] == [f"o{i} text" for i in range(len(orbits))]:
            columns[-len(orbits) :] = [f"o0 to o{len(orbits) - 1} text"]
        yield from numbered(f"columns of {arguments}", columns)
        for key in json_keys(result):
            yield f"JSON of {arguments}", key
    for arguments in ("count-patterns --size 2-5", "count-patterns --size 3 --directed"):
        rows = json.loads(run(arguments, "json"))["rows"]
        yield from numbered(f"rows of {arguments}", (f"{row['name']} {row['pattern']}" for row in rows))


def function_facts(subject, function):
    decorators = [ast.unparse(decorator) for decorator in function.decorator_list]
    if "overload" in decorators:
        return
    if "property" in decorators or "cached_property" in decorators:
        yield subject, "property"
        return
    given = function.args
    positional = [argument.arg for argument in given.posonlyargs + given.args if argument.arg != "self"]
    keywords = [argument.arg for argument in given.kwonlyargs]
    required = positional[: len(positional) - len(given.defaults)]
    required += [keyword for i, keyword in enumerate(keywords) if not given.kw_defaults[i]]
    yield subject, f"needs ({', '.join(required)})"
    yield from numbered(subject, positional)
    for keyword in [*keywords, *["**"] * bool(given.kwarg)]:
        yield subject, keyword


def members_of(node, hidden_classes):
    """With those that it inherits from classes that users do not see."""
    members = [member for member in node.body if isinstance(member, ast.FunctionDef)]
    for base in map(ast.unparse, node.bases):
        if base in hidden_classes:
            known = {member.name for member in members}
            members += [
                member for member in members_of(hidden_classes[base], hidden_classes) if member.name not in known
            ]
    return members


def python_facts():
    """From the source, so that the package need not be installed."""
    package = ROOT / "apps/python/gmine"
    nodes = [node for path in sorted(package.glob("*.py")) for node in ast.parse(path.read_text()).body]
    public = next(ast.literal_eval(node.value) for node in nodes if ast.unparse(node).startswith("__all__ ="))
    hidden_classes = {node.name: node for node in nodes if isinstance(node, ast.ClassDef) and node.name not in public}
    for name in public:
        yield "Python names", name
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and node.name in public:
            yield from function_facts(f"Python {node.name}", node)
        elif isinstance(node, ast.ClassDef) and node.name in public:
            for base in node.bases:
                if ast.unparse(base) not in hidden_classes:
                    yield f"Python {node.name}", f"is a {ast.unparse(base)}"
            for member in members_of(node, hidden_classes):
                # Of the constructors, users call only those of Graph, Collection and Context.
                constructor = "|__init__" if node.name in ("Graph", "Collection", "Context") else ""
                called = f"[a-z]|__len__|__iter__|__getitem__{constructor}"
                if re.match(called, member.name):
                    yield from function_facts(f"Python {node.name}.{member.name}", member)


def all_facts(build):
    yield from library_facts(build)
    for header in sorted((ROOT / "include/gmine").glob("*.h")):
        yield from header_facts(header)
    yield from option_facts(build)
    yield from output_facts(build)
    yield from python_facts()

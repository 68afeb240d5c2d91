"""Tables, plots, settings, errors and messages; and the package against the library's table and the manual."""

import doctest
import inspect
import logging
import math
import pickle
import warnings
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

import gmine
from gmine import _options


def test_a_table_by_row_column_and_frame(karate):
    table = pickle.loads(pickle.dumps(gmine.Graph(karate).count_patterns()))
    triangle = {"size": 3, "name": "triangle", "pattern": "0-1,0-2,1-2", "count": 45}
    assert (len(table), table.columns, table[1], list(table)[1]) == (8, tuple(triangle), triangle, triangle)
    assert type(table[-1]["count"]) is type(table["count"][0]) is int
    assert table.report["graph.edges"] == "78"
    frame = table.to_pandas()
    assert (frame.to_dict("records"), frame["count"].dtype) == (list(table), np.int64)
    with pytest.raises(KeyError, match="size, name, pattern, count"):
        table["total"]
    with pytest.raises(IndexError):
        table[8]


def test_patterns_with_no_name_are_counted_under_their_edges():
    counts = gmine.Graph(nx.path_graph(6)).count_patterns(6).counts
    assert (len(counts), sum(counts.values())) == (112, 1)


def test_a_score_with_no_variation_is_nan():
    with pytest.warns(gmine.GmineWarning, match="hardly differ"):
        assert math.isnan(gmine.Graph(nx.complete_graph(4)).motifs(samples=3)[1]["z"])


def test_display_keeps_text_as_text_and_shortens_long_tables():
    table = gmine.Graph(nx.path_graph(["<b>&", *range(99)])).orbit_table()
    rows = ElementTree.fromstring(table._repr_html_()).findall("tbody/tr")
    assert [len(rows), rows[0][0].text, rows[30][0].text, rows[-1][0].text] == [61, "<b>&", "...", "98"]
    lines = repr(table).splitlines()
    assert (len(lines), lines[0][-8:], lines[2].split()[:2]) == (63, "100 rows", ["<b>&", "1"])


def test_plots(karate, tmp_path):
    graph = gmine.Graph(karate)
    plot = graph.motifs(samples=5).plot()
    plot.save(tmp_path / "motifs.svg")
    assert (tmp_path / "motifs.svg").read_text() == plot._repr_svg_()
    assert "triangle" in "".join(ElementTree.fromstring(plot.svg).itertext())
    with pytest.raises(gmine.ArgumentError, match=r"\.svg"):
        plot.save(tmp_path / "motifs.png")
    with pytest.raises(gmine.ArgumentError, match="can be drawn"):
        graph.count_cliques().plot()


def test_settings_come_from_the_file_and_then_keywords(karate, tmp_path):
    (tmp_path / "gmine.yaml").write_text("threads: 3\nstrategy: plan\nmemory:\n  batch: 4096\n")
    context = gmine.Context(tmp_path / "gmine.yaml", strategy="expand", memory_host_budget="1GiB")
    changed = {keyword: value for keyword, value in context.settings.items() if value != "auto"}
    assert changed == {"threads": "3", "strategy": "expand", "memory_host_budget": "1GiB", "memory_batch": "4096"}
    assert gmine.Context(**context.settings).settings == context.settings
    assert gmine.Graph(karate, context=context).count_patterns().report["run.strategy"] == "expand"
    assert gmine.Graph(karate).context is gmine.default_context()


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda path: gmine.Graph("absent.el"), gmine.InputError, "absent.el.*No such file"),
        (lambda path: gmine.Graph(path, skip_line=1), ValueError, "did you mean 'skip-lines'"),
        (lambda path: gmine.Graph(path).count_patterns(9), ValueError, "2 to 7"),
        (lambda path: gmine.Graph(path).count_cliques(range(3, 9, 2)), ValueError, "consecutive"),
        (lambda path: gmine.Graph(path).count_cliques(-1), ValueError, "'-1' is not"),
        (lambda path: gmine.Graph(path).frequent(2), ValueError, "labels"),
        (lambda path: gmine.Graph(path).list_matches("wedge", limit=0), ValueError, "limit"),
        (lambda path: gmine.Context(device="cdua"), ValueError, "did you mean 'cuda'"),
        (lambda path: gmine.Context(memory_mod="gpu"), ValueError, "did you mean 'memory.mode'"),
        (lambda path: gmine.Graph(path, context=gmine.Context(memory_host_budget=1000)), MemoryError, "host_budget"),
        (lambda path: gmine.Graph(path, context=gmine.Context(device="cuda:63")), gmine.DeviceError, "no GPU"),
    ],
)
def test_errors_carry_the_librarys_message(karate, call, kind, message):
    with pytest.raises(kind, match=message) as caught:
        call(karate)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), gmine.Error)


def test_warnings_point_at_the_caller_and_notes_are_logged(caplog):
    with caplog.at_level(logging.INFO, "gmine"):
        graph = gmine.Graph([(0, 1), (1, 1)], labels=["a", "b"])
    assert "dropped 1 self-loop" in caplog.text
    with pytest.warns(gmine.GmineWarning, match="no vertex of the graph has the label") as caught:
        assert graph.match("0-1", pattern_labels=["a", "c"]) == 0
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(gmine.GmineWarning):
            graph.match("0-1", pattern_labels=["a", "c"])
        assert graph.match("0-1", pattern_labels=["a", "b"]) == 1


def test_every_option_of_the_library_is_a_typed_keyword():
    options = {scope: set(keywords) for scope, keywords in _options.OPTIONS.items()}
    del options["command"], options["expansion"]
    assert options.pop("settings") == set(_options.Settings.__annotations__)
    assert options.pop("load") == {"directed", "vertices", *_options.LoadOptions.__annotations__}
    # These are methods, or follow from the graph.
    assert options.pop("info") == options.pop("convert", {"directed"}) == {"directed"}
    listings = {
        "match": gmine.Graph.list_matches,
        "count-cliques": gmine.Graph.list_cliques,
        "temporal": gmine.Graph.list_temporal,
    }
    for scope, keywords in options.items():
        counting = getattr(gmine.Graph, scope.replace("-", "_"))
        counted = set(inspect.signature(counting).parameters) - {"self"}
        assert counted == keywords - {"plot", "list", "limit"}
        if scope in listings:
            only_for_counts = {"per", "error", "confidence", "seed"}
            assert (
                set(inspect.signature(listings[scope]).parameters) - {"self"}
                == keywords - {"list", "plot"} - only_for_counts
            )
    assert "samples: random graphs to compare with; default 100" in gmine.Graph.motifs.__doc__


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/collections.md", "docs/temporal.md", "apps/python/gmine/__init__.py"]
)
def test_examples(root, page, tmp_path, monkeypatch):
    (tmp_path / "datasets").symlink_to(root / "datasets")
    monkeypatch.chdir(tmp_path)
    text = (root / page).read_text(encoding="utf-8").replace("```\n", "\n").replace('"""', "")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert outcome.attempted > 0 == outcome.failed

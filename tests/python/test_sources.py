"""Each kind of source keeps the caller's vertices, order, labels and direction, or is refused with the cause."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import gmine

# A triangle on 1, 2 and 4, with a tail to 0. Vertices 3 and 5 have no edge.
ARCS = [(4, 2), (2, 1), (1, 4), (0, 4)]
DEGREES = [1, 2, 2, 0, 3, 0]
NAMES = ["z", ("y", 1), 7, "lone", frozenset("w"), -1]
NAMED_ARCS = [(NAMES[a], NAMES[b]) for a, b in ARCS]


def degrees(graph):
    return graph.orbits()[:, 0].tolist()


def matrix(kind):
    # The last entry is a stored zero, which is no edge.
    return kind(scipy.sparse.coo_array(([0.5, 2, 1, 1, 0], np.transpose([*ARCS, (3, 5)])), shape=(6, 6)))


def networkx_graph(kind):
    graph = kind()
    graph.add_nodes_from(NAMES)
    graph.add_edges_from(NAMED_ARCS)
    return graph


def edge_index(place):
    torch = pytest.importorskip("torch")
    if place == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    return torch.tensor(ARCS, device=place).T


SOURCES = {
    "pairs": lambda: (iter(ARCS), {"vertices": 6}, range(6)),
    "named pairs": lambda: (NAMED_ARCS, {"vertices": NAMES}, NAMES),
    "array": lambda: (np.array(ARCS, np.int8), {"vertices": np.int64(6)}, range(6)),
    "strided big-endian array": lambda: (np.array(ARCS, ">u8", order="F"), {"vertices": 6}, range(6)),
    "array of ids": lambda: (np.array(ARCS) * -10, {"vertices": np.arange(6) * -10}, range(0, -60, -10)),
    "array of text": lambda: (np.array(ARCS).astype(str), {"vertices": list("012345")}, "012345"),
    "csr_array": lambda: (matrix(scipy.sparse.csr_array), {}, range(6)),
    "named csc_matrix": lambda: (matrix(scipy.sparse.csc_matrix), {"vertices": NAMES}, NAMES),
    "dok_array": lambda: (matrix(scipy.sparse.dok_array), {}, range(6)),
    "DiGraph": lambda: (networkx_graph(nx.DiGraph), {}, NAMES),
    "MultiDiGraph": lambda: (networkx_graph(nx.MultiDiGraph), {}, NAMES),
    "igraph": lambda: (igraph.Graph(6, ARCS, directed=True), {}, range(6)),
    "named igraph": lambda: (igraph.Graph(6, ARCS, True, vertex_attrs={"name": list("fedcba")}), {}, "fedcba"),
    "frame": lambda: (pd.DataFrame(NAMED_ARCS), {"vertices": NAMES}, NAMES),
    "wide frame": lambda: (
        pd.DataFrame([(0.5, b, a) for a, b in ARCS], columns=["weight", "target", "source"]),
        {"vertices": 6},
        range(6),
    ),
    "frame of chosen columns": lambda: (
        pd.DataFrame([(b, a, a) for a, b in ARCS], columns=["post", "pre", "x"]).astype("category"),
        {"vertices": 6, "columns": ("pre", "post")},
        range(6),
    ),
    "edge_index": lambda: (edge_index("cpu"), {"vertices": 6}, range(6)),
    "edge_index on the GPU": lambda: (edge_index("cuda"), {"vertices": 6}, range(6)),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_vertices_order_labels_and_direction_are_kept(context, kind):
    source, options, vertices = SOURCES[kind]()
    graph = gmine.Graph(source, directed=True, labels=[9, 8, 8, 8, "a,b", 8], context=context, **options)
    assert list(graph.vertices) == graph.orbit_table()["vertex"] == list(vertices)
    assert degrees(graph) == DEGREES
    assert set(graph.list_matches("0>1")) == {(vertices[a], vertices[b]) for a, b in ARCS}
    assert list(graph.list_matches("0>1", pattern_labels=[9, "a,b"])) == [(vertices[0], vertices[4])]


def test_order_without_vertices():
    assert gmine.Graph(np.array(ARCS)).vertices == range(5)
    assert gmine.Graph(pd.DataFrame(ARCS)).vertices == (0, 1, 2, 4)
    assert gmine.Graph(pd.DataFrame({"a": ["x", "b"], "b": ["c", "x"]})).vertices == ("x", "c", "b")
    wide = pd.DataFrame({"a": np.array([2**64 - 1], np.uint64), "b": [2**62 + 1]})
    assert gmine.Graph(wide).vertices == (2**62 + 1, 2**64 - 1)
    assert degrees(gmine.Graph(networkx_graph(nx.Graph), vertices=NAMES[::-1])) == DEGREES[::-1]


def test_two_edges_are_read_like_any_other_number():
    assert degrees(gmine.Graph(np.array([[0, 1], [1, 3]]))) == [1, 2, 0, 1]
    torch = pytest.importorskip("torch")
    assert degrees(gmine.Graph(torch.tensor([[0, 1], [3, 3]]))) == [1, 1, 0, 2]


def test_direction_is_that_of_the_source_unless_dropped():
    arcs = networkx_graph(nx.DiGraph)
    assert gmine.Graph(arcs).count_patterns(3).counts["030C"] == 1
    assert gmine.Graph(arcs).count_patterns(3, directed=False).counts["triangle"] == 1
    assert gmine.Graph(arcs, directed=False).match("triangle") == 1
    assert not gmine.Graph(ARCS).directed
    with pytest.raises(gmine.ArgumentError, match="directed"):
        gmine.Graph(ARCS).count_patterns(directed=True)


@pytest.mark.parametrize("source", [[], np.empty((0, 2)), nx.Graph(), igraph.Graph(), pd.DataFrame({"a": [], "b": []})])
def test_empty_graphs(context, source):
    graph = gmine.Graph(source, context=context)
    assert (graph.orbits().shape, graph.orbits(edges=True).shape) == ((0, 15), (0, 12))
    assert graph.count_patterns(3).counts == {"wedge": 0, "triangle": 0}
    assert list(graph.list_matches("triangle")) == []


def test_the_graph_is_a_copy():
    array = np.array(ARCS, np.uint32)
    graph = gmine.Graph(array)
    array[:] = 0
    assert graph.orbits(edges=True)[:, 1].tolist() == [1, 1, 1, 0]


@pytest.mark.parametrize("labels", [(0, 1), ("02134", "2134"), (' "a",\n', "é\t"), ((1, 2), True)])
@pytest.mark.parametrize("form", ["attribute", "igraph attribute", "mapping", "series", "sequence"])
def test_labels_come_back_as_given(labels, form):
    source = nx.Graph([("b", "a")])
    by_vertex = {"a": labels[1], "b": labels[0]}
    nx.set_node_attributes(source, by_vertex, "kind")
    given = {"mapping": by_vertex, "series": pd.Series(by_vertex), "sequence": labels}.get(form, "kind")
    graph = gmine.Graph(igraph.Graph.from_networkx(source) if "igraph" in form else source, labels=given)
    assert graph.frequent(1)["labels"] in ([labels], [labels[::-1]])
    assert list(graph.list_matches("0-1", pattern_labels=labels)) == [tuple(graph.vertices)]


def test_files(context, root, tmp_path):
    families = gmine.Graph(root / "datasets" / "florentine_families.csv", context=context)
    assert dict(zip(families.vertices, degrees(families), strict=True)) == dict(nx.florentine_families_graph().degree)
    assert {"Medici", "Ridolfi", "Tornabuoni"} in map(set, families.list_matches("triangle"))
    path = tmp_path / "caf\udce9.csv"
    path.write_text("made by hand\nw;x;y\n1;70;5\n3;5;18446744073709551615\n3;70;5\n")
    graph = gmine.Graph(path, skip_lines=1, columns=["y", 2, "w"], min_weight=2, directed=True, context=context)
    assert graph.vertices == (5, 70, 2**64 - 1)
    assert set(graph.list_matches("0>1")) == {(5, 70), (2**64 - 1, 5)}


@pytest.mark.parametrize(
    ("vertices", "stored"), [(range(6),) * 2, ([0, 2, 5, 7, 8, 90],) * 2, (NAMES, list(map(str, NAMES)))]
)
def test_saving_keeps_vertices_labels_and_direction(context, tmp_path, vertices, stored):
    arcs = [(vertices[a], vertices[b]) for a, b in ARCS]
    given = 6 if vertices == range(6) else vertices
    gmine.Graph(arcs, vertices=given, labels=list("xyyyzy"), directed=True, context=context).save(tmp_path / "g.gmg")
    loaded = gmine.Graph(tmp_path / "g.gmg", directed=True, context=context)
    assert (list(loaded.vertices), degrees(loaded)) == (list(stored), DEGREES)
    assert list(loaded.list_matches("0>1", pattern_labels=["x", "z"])) == [(stored[0], stored[4])]
    with pytest.raises(gmine.OutputError, match="missing"):
        loaded.save(tmp_path / "missing" / "g.gmg")


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (np.array(ARCS, float), {}, "float64.*astype"),
        (np.array([[0, np.nan]]), {}, "NaN"),
        (np.array([[0, 1], [2, -1]]), {}, r"edge 1 is \(2, -1\).*negative"),
        (np.array(ARCS).T, {}, "transpose"),
        (np.eye(3, dtype=int), {}, "adjacency matrix"),
        (np.ones((5, 3), int), {}, r"array\[:, :2\]"),
        (np.arange(4), {}, r"not \(4,\)"),
        (np.ones((3, 2), bool), {}, "not bool"),
        (np.ma.masked_equal(ARCS, 0), {}, "masked"),
        (np.array([[0, 2**40]]), {}, "numpy.unique"),
        ([(0, 2**70)], {}, "too large"),
        ([(0, 1), (1, 1.0)], {}, "float 1.0"),
        ([("a", "b"), ("a", None)], {}, "edge 1 has a missing end"),
        ([("a", float("nan"))], {}, "edge 0 has a missing end"),
        ([(0, 1, 0.5)], {}, "edge 0 .* pair"),
        (["ab"], {}, "edge 0 .* pair"),
        (ARCS, {"vertices": 4}, "vertex 4, but there are only 4"),
        (ARCS, {"vertices": -1}, "not -1"),
        (ARCS, {"vertices": [0, 1, 2]}, "names 4, which is not among"),
        (ARCS, {"vertices": [0, 1, 2, 4, 1]}, "1 is listed twice"),
        (ARCS, {"vertices": {0, 1, 2, 4}}, "not a set"),
        (ARCS, {"labels": [1, 2]}, "5 vertices, but 2 labels"),
        (ARCS, {"labels": np.ones((5, 1))}, "one label for each"),
        (ARCS, {"labels": [1, 1, np.nan, 1, 1]}, "vertex 2 has no label"),
        (ARCS, {"labels": [1, 1, 1, 1, "1"]}, "print alike"),
        (ARCS, {"labels": [1, 1, 1, 1, "a\0b"]}, "NUL"),
        (ARCS, {"labels": "kind"}, "only for networkx and igraph"),
        (ARCS, {"min_weight": 2}, "two ends and a weight"),
        (ARCS, {"skip_lines": 2}, "skip_lines applies only to .* a file"),
        (ARCS, {"columns": "a,b"}, "files and pandas frames"),
        (ARCS, {"device": "cpu"}, r"Context\(device"),
        (ARCS, {"drected": True}, "did you mean 'directed'"),
        (ARCS, {"directed": "no"}, "True or False"),
        (nx.path_graph(3), {"labels": "kind"}, "vertex 0 has no label in the attribute 'kind'"),
        (nx.path_graph(3), {"directed": True}, "undirected"),
        (nx.path_graph(3), {"vertices": [0, 1]}, "all of its nodes"),
        (scipy.sparse.csr_array([[0, np.nan], [0, 0]]), {}, "NaN"),
        (scipy.sparse.csr_array((2, 2)), {"vertices": 3}, "has 2 vertices"),
        (pd.DataFrame({"a": [1]}), {}, "two columns"),
        (pd.DataFrame({"a": [1], "b": [2]}), {"columns": "a,c"}, r"has \['a', 'b'\]"),
        (pd.DataFrame({"a": [1, 2], "b": [2, None]}), {}, "'b' has a missing value in row 1"),
        (pd.DataFrame({"a": [1], "b": [2.0]}), {}, "'b' holds float64"),
        ("graph.el", {"labels": [1]}, "vertex_labels"),
    ],
)
def test_refusals_name_the_cause(source, options, cause):
    with pytest.raises(gmine.ArgumentError, match=cause):
        gmine.Graph(source, **options)


def test_refused_tensors():
    tensor = edge_index("cpu")
    with pytest.raises(gmine.ArgumentError, match="transpose"):
        gmine.Graph(tensor.T)
    with pytest.raises(gmine.ArgumentError, match="bfloat16"):
        gmine.Graph(tensor.bfloat16())


@pytest.mark.parametrize("source", [None, 5, {(0, 1): 2}])
def test_other_types_are_refused(source):
    with pytest.raises(TypeError, match=type(source).__name__):
        gmine.Graph(source)


def test_likely_mistakes_get_a_warning():
    with pytest.warns(gmine.GmineWarning, match="number 2 and the text '2'"):
        gmine.Graph(pd.DataFrame({"a": [1, 2], "b": ["2", "x"]}))
    with pytest.warns(gmine.GmineWarning, match="have no edge"):
        gmine.Graph([(0, 200_000)])


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (networkx_graph(nx.Graph), "disconnected"),
        ([(0, 1), (2, 3)], "disconnected"),
        (nx.DiGraph([(0, 1)]), "directed=True"),
        ([], "no edges"),
        ("huose", "did you mean 'house'"),
    ],
)
def test_wrong_patterns_fail_before_the_first_row(pattern, cause):
    with pytest.raises(gmine.ArgumentError, match=cause):
        gmine.Graph(ARCS).list_matches(pattern)

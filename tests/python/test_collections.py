import random
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import gmine


@pytest.fixture
def molecules():
    chance = random.Random(1)
    graphs = [nx.gnp_random_graph(size, 0.4, seed=size) for size in (7, 0, 9, 1, 8, 6)]
    for graph in graphs:
        nx.set_node_attributes(graph, {node: chance.choice("CNO") for node in graph}, "atom")
        nx.set_edge_attributes(graph, {edge: chance.choice((1, 2)) for edge in graph.edges}, "bond")
    return [nx.relabel_nodes(graph, lambda node: f"a{node}") for graph in graphs]


def test_rows_are_those_of_each_graph_alone(molecules, context):
    collection = gmine.Collection(molecules, labels="atom", context=context)
    alone = [gmine.Graph(graph, labels="atom", context=context) for graph in molecules]
    assert (len(collection), collection.graphs) == (6, tuple(range(6)))
    assert collection.vertices == tuple(node for graph in molecules for node in graph)
    assert np.array_equal(collection.orbits(5), np.vstack([graph.orbits(5) for graph in alone]))
    assert np.array_equal(collection.orbits(edges=True), np.vstack([graph.orbits(edges=True) for graph in alone]))
    assert np.array_equal(collection.orbits(per="graph"), [graph.orbits().sum(axis=0) for graph in alone])
    assert np.array_equal(np.bincount(collection.batch), list(map(len, molecules)))
    for options in ({}, {"labels": True}):
        array, keys = collection.count_patterns((3, 6), per="graph", **options).features()
        counts = [graph.count_patterns((3, 6), **options).counts for graph in alone]
        assert array.tolist() == [[own.get(key, 0) for key in keys] for own in counts]
        assert array.sum() == sum(sum(own.values()) for own in counts)
    assert collection.match("4-cycle", per="graph")["count"] == [graph.match("4-cycle") for graph in alone]
    assert collection.match("4-cycle") == sum(graph.match("4-cycle") for graph in alone)
    triangles = [graph.count_cliques(3)[0]["count"] for graph in alone]
    assert collection.count_cliques(3, per="graph").features()[0].tolist() == [[count] for count in triangles]
    listed = {(number, *clique) for number, graph in enumerate(alone) for clique in graph.list_cliques(3)}
    assert set(collection.list_cliques(3)) == listed
    by_vertex = collection.count_cliques(3, per="vertex").counts
    assert by_vertex == {(i, v): n for i, graph in enumerate(molecules) for v, n in nx.triangles(graph).items()}


def test_frequent_names_the_graphs_that_hold_each_pattern(molecules):
    collection = gmine.Collection(molecules, labels="atom", edge_labels="bond")
    table = collection.frequent(2, max_edges=3, list_graphs=True)
    assert len(table) > 20
    for row in table:
        labels = {"pattern_labels": row["labels"], "pattern_edge_labels": row["edge_labels"]}
        counts = collection.match(row["pattern"], per="graph", **labels)["count"]
        assert row["graphs"] == tuple(np.flatnonzero(counts))
        assert row["support"] == len(row["graphs"])


def test_every_source_gives_the_same_graphs(tmp_path):
    triangle, path = [(0, 1), (1, 2), (2, 0)], [(0, 1), (1, 2)]
    edge_index = np.array([*triangle, (3, 4), (4, 5)]).T
    (tmp_path / "triangle.el").write_text("a b\nb c\nc a\n")
    frame = pd.DataFrame(
        [("x", *edge) for edge in triangle] + [("y", *edge) for edge in path], columns=["mol", "u", "v"]
    )
    frame.to_csv(tmp_path / "rows.csv", index=False)
    collections = [
        gmine.Collection([triangle, np.array(path)]),
        gmine.Collection([tmp_path / "triangle.el", SimpleNamespace(edge_index=path, num_nodes=3)]),
        gmine.Collection(edge_index, batch=[0, 0, 0, 1, 1, 1]),
        gmine.Collection(frame, graph_column="mol"),
        gmine.Collection(tmp_path / "rows.csv", graph_column="mol"),
    ]
    collections[3].save(tmp_path / "saved.gmg")
    collections.append(gmine.Collection(tmp_path / "saved.gmg"))
    for collection in collections:
        array, keys = collection.count_patterns(3, per="graph").features()
        assert (array.tolist(), keys) == ([[0, 1], [1, 0]], ["wedge", "triangle"])
    for collection in collections[3:]:
        assert (collection.graphs, collection.vertices) == (("x", "y"), (0, 1, 2, 0, 1, 2))


def test_empty_graphs_and_lone_vertices_keep_their_rows():
    batched = gmine.Collection(np.array([[1], [2]]), batch=[1, 1, 1], graph_count=3, labels=[5, 5, 6])
    assert batched.match("0-1", per="graph")["count"] == [0, 1, 0]
    assert batched.orbits()[:, 0].tolist() == [0, 1, 1]
    assert gmine.Collection([[], [(0, 1)]], vertices=[2, 3]).orbits()[:, 0].tolist() == [0, 0, 1, 1, 0]
    assert len(gmine.Collection([]).count_patterns(per="graph")) == 0


def test_weights_are_summed_within_a_graph():
    frame = pd.DataFrame([(1, 0, 1, 1.0), (2, 0, 1, 1.0), (2, 1, 0, 1.0)], columns=["g", "u", "v", "weight"])
    collection = gmine.Collection(frame, graph_column="g", min_weight=2)
    assert collection.match("0-1", per="graph").counts == {(1, "0-1"): 0, (2, "0-1"): 1}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gmine.Collection(np.array([[0], [1]]), batch=[0, 1]), "edge 0 joins the graphs 0 and 1"),
        (lambda: gmine.Collection(np.array([[0], [1]]), batch=[1, 0]), "never fall"),
        (lambda: gmine.Collection([[(0, 1)], [(0, 1.5)]]), "graph 1: .*float"),
        (lambda: gmine.Collection([[(0, 1)]] * 2, labels=[["a", "b"]]), "2 graphs, but labels has 1"),
        (lambda: gmine.Collection([[(0, 1)]] * 2, labels=[["a", "b"], None]), "graph 1 has none"),
        (lambda: gmine.Collection([nx.Graph([(0, 1)]), nx.DiGraph([(0, 1)])]), "some of the graphs are directed"),
        (lambda: gmine.Collection(nx.path_graph(3)), "a list of graphs"),
        (lambda: gmine.Collection([[(0, 1)]]).motifs(), "needs one graph"),
        (lambda: gmine.Graph([(0, 1)]).count_patterns(per="graph"), "needs a collection"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(gmine.ArgumentError, match=message):
        make()


def test_each_class_names_the_other_for_its_files(root, karate):
    with pytest.raises(gmine.InputError, match=r"gmine\.Collection"):
        gmine.Graph(root / "datasets" / "amino_acids.lg")
    with pytest.raises(gmine.InputError, match=r"gmine\.Graph"):
        gmine.Collection(karate)

"""Constraints and edge labels, for data in memory."""

import itertools

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from networkx.algorithms.isomorphism import GraphMatcher

import gmine

ROWS = [("a", "b", "chem"), ("a", "b", "gap"), ("b", "c", "chem"), ("c", "a", "gap"), ("c", "d", "chem")]


def multigraph():
    graph = nx.MultiDiGraph()
    graph.add_edges_from((u, v, {"type": kind}) for u, v, kind in ROWS)
    return graph


def frame():
    return pd.DataFrame(ROWS, columns=["pre", "post", "type"])


@pytest.mark.parametrize(
    ("source", "labels"),
    [
        (frame, "type"),
        (frame, 3),
        (lambda: pa.Table.from_pandas(frame()), "Type"),
        (multigraph, "type"),
        (lambda: igraph.Graph.TupleList(ROWS, directed=True, edge_attrs="type"), "type"),
        (lambda: ROWS, 3),
        (lambda: np.array([row[:2] for row in ROWS]), [row[2] for row in ROWS]),
    ],
)
def test_every_source_takes_edge_labels(source, labels, tmp_path):
    graph = gmine.Graph(source(), directed=True, edge_labels=labels)
    graph.save(tmp_path / "graph.gmg")
    for each in graph, gmine.Graph(tmp_path / "graph.gmg", directed=True):
        assert sorted(each.list_matches("0>1", pattern_edge_labels=["gap"])) == [("a", "b"), ("c", "a")]
        assert each.match("0>1>2", pattern_edge_labels=["chem", "*"], anchor={0: "b"}) == 2


def test_labels_stay_with_their_rows():
    table = frame().assign(weight=[1, 1, 1, 5, 5], kept=[0, 1, 1, 1, 1])
    for labels in "type", table["type"]:
        graph = gmine.Graph(table, edge_labels=labels, keep="kept=1", min_weight=2)
        assert [sorted(row) for row in graph.list_matches("0-1", pattern_edge_labels=["chem"])] == [["c", "d"]]


def test_wrong_edge_labels_are_named():
    with pytest.raises(gmine.ArgumentError, match="2 edges, but 1 edge labels"):
        gmine.Graph([(0, 1), (1, 2)], edge_labels=["x"])
    with pytest.raises(gmine.ArgumentError, match=r"edge \(1, 2\) has no label"):
        gmine.Graph([(0, 1), (1, 2)], edge_labels=["x", None])
    with pytest.raises(gmine.ArgumentError, match="'kind'"):
        gmine.Graph(multigraph(), edge_labels="kind")


def test_a_large_pattern_agrees_with_networkx():
    graph = nx.gnm_random_graph(24, 44, seed=1)
    for number, edge in enumerate(graph.edges):
        graph.edges[edge]["kind"] = number % 2
    nx.set_node_attributes(graph, {node: node % 2 for node in graph}, "side")
    pattern = graph.edge_subgraph(itertools.islice(nx.bfs_edges(graph, 0), 9))
    matcher = GraphMatcher(graph, pattern, node_match=dict.__eq__, edge_match=dict.__eq__)
    expected = list(matcher.subgraph_monomorphisms_iter())
    own = gmine.Graph(graph, labels="side", edge_labels="kind")
    assert own.match(pattern, mappings=True) == len(expected) > 0
    vertex = list(pattern)[-1]
    anchored = sum(mapping.get(vertex) == vertex for mapping in expected)
    assert own.match(pattern, mappings=True, anchor={vertex: vertex}) == anchored


def test_counts_pass_128_bits():
    assert gmine.Graph(nx.complete_graph(50)).match("40-path", mappings=True) == np.prod(range(11, 51), dtype=object)


def test_a_file_of_queries_gives_a_table(tmp_path):
    path = tmp_path / "queries.lg"
    path.write_text("t # 0\nv 0 x\nv 1 y\ne 0 1\nt # 1\nv 0 x\nv 1 *\ne 0 1\n")
    graph = gmine.Graph([(0, 1), (0, 2)], labels=["x", "y", "z"])
    assert [(row["query"], row["count"]) for row in graph.match_table(path)] == [(1, 1), (2, 2)]
    with pytest.raises(gmine.ArgumentError, match="match_table"):
        graph.match(path)


def test_frequent_uses_direction_only_when_asked():
    graph = gmine.Graph([(0, 1), (2, 3)], directed=True, labels=["a"] * 4, edge_labels=[7, 7])
    row = {"edges": 1, "pattern": "0-1", "labels": ("a", "a"), "support": 4, "edge_labels": (7,)}
    assert list(graph.frequent("100%", max_edges="all")) == [row]
    assert list(graph.frequent("50%", directed=True)) == [row | {"pattern": "0>1", "support": 2}]

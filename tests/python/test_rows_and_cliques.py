"""Counts for each vertex and edge, and maximal and listed cliques, against networkx."""

import itertools
from collections import Counter

import networkx as nx
import pytest
from networkx.algorithms.isomorphism import GraphMatcher

import gmine

NAMES = {"numbers": int, "text": lambda v: f'a,"{v}', "objects": lambda v: (v, "x")}


def random_graph(name=int):
    return nx.relabel_nodes(nx.gnp_random_graph(18, 0.45, seed=3), name)


def as_sets(cliques):
    return Counter(map(frozenset, cliques))


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
def test_cliques_are_listed_and_credited_under_the_callers_vertices(name):
    source = random_graph(name)
    graph = gmine.Graph(source)
    every = [clique for clique in nx.enumerate_all_cliques(source) if len(clique) >= 3]
    maximal = [clique for clique in nx.find_cliques(source) if len(clique) >= 3]
    for cliques, only_maximal in (every, False), (maximal, True):
        assert as_sets(graph.list_cliques("all", maximal=only_maximal)) == as_sets(cliques)
        assert as_sets(graph.list_cliques(maximal=only_maximal)) == as_sets(c for c in cliques if len(c) == 4)
        assert graph.count_cliques("all", maximal=only_maximal).counts == Counter(map(len, cliques))
        by_vertex = graph.count_cliques("all", maximal=only_maximal, per="vertex").counts
        assert by_vertex == {v: sum(v in clique for clique in cliques) for v in source}
    assert len(list(graph.list_cliques((2, 4), limit=5))) == 5


@pytest.mark.parametrize("name", [lambda v: 2**63 + v, "v{}".format])
def test_listed_cliques_keep_the_type_of_a_files_ids(name, tmp_path):
    source = random_graph(name)
    nx.write_edgelist(source, tmp_path / "graph.el", data=False)
    listed = gmine.Graph(tmp_path / "graph.el").list_cliques((1, 18), maximal=True)
    assert as_sets(listed) == as_sets(nx.find_cliques(source))


def test_matches_are_credited_to_vertices_and_edges():
    source, pattern = random_graph(NAMES["text"]), nx.Graph([(0, 1), (1, 2), (2, 0), (0, 3)])
    graph = gmine.Graph(source)
    maps = [{p: v for v, p in found.items()} for found in GraphMatcher(source, pattern).subgraph_monomorphisms_iter()]
    table = graph.match(pattern, per="vertex", mappings=True)
    assert table.counts == {v: sum(v in m.values() for m in maps) for v in source}
    assert table["v3"] == [sum(m[3] == v for m in maps) for v in source]
    used = as_sets((m[p], m[q]) for m in maps for p, q in pattern.edges)
    by_edge = graph.match(pattern, per="edge").counts
    assert {frozenset(edge): 2 * count for edge, count in by_edge.items()} == used


def test_orbits_use_direction_only_when_asked():
    source = nx.gnp_random_graph(12, 0.3, seed=1, directed=True)
    graph = gmine.Graph(source)
    assert graph.orbits().shape == (12, 15)
    assert graph.orbits(directed=True).shape == (12, 730)
    orbits = graph.orbits(3, directed=True)
    arcs = Counter((source.has_edge(u, v), source.has_edge(v, u), u) for u, v in itertools.permutations(source, 2))
    assert orbits[:, :3].tolist() == [[arcs[True, False, v], arcs[False, True, v], arcs[True, True, v]] for v in source]
    assert graph.orbit_table(3, directed=True)["o32"] == orbits[:, 32].tolist()


def test_wrong_requests_fail_at_the_call():
    graph = gmine.Graph(random_graph())
    with pytest.raises(gmine.ArgumentError, match="vertex"):
        graph.count_cliques(3, per="edge")
    with pytest.raises(gmine.ArgumentError, match="size"):
        graph.list_cliques("many")


def test_counts_refuse_rows_that_share_a_key(tmp_path):
    (tmp_path / "pairs.el").write_text("7 7\n7 8\n")
    table = gmine.Graph(tmp_path / "pairs.el", bipartite=True).match("0-1", per="vertex")
    assert table["count"] == [2, 1, 1]
    with pytest.raises(gmine.ArgumentError, match="same key"):
        _ = table.counts

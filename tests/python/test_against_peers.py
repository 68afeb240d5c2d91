"""Every job against networkx and igraph, on each device."""

import collections
import itertools
import math

import igraph
import networkx as nx
import numpy as np
import pytest
from networkx.algorithms import isomorphism

import gmine

seeds = pytest.mark.parametrize("seed", [1, 2, 3])


def random_graph(seed, vertices=24, density=0.25, directed=False):
    """Its nodes are neither numbers nor sorted, and one is isolated."""
    graph = nx.gnp_random_graph(vertices, density, seed=seed, directed=directed)
    graph.add_node(vertices)
    for node in graph:
        graph.nodes[node]["kind"] = "ab"[node * seed % 5 % 2]
    return nx.relabel_nodes(graph, {node: f"n{node * 7 % 211}" for node in graph})


def links_of(pattern):
    return [tuple(map(int, link.replace(">", "-").split("-"))) for link in pattern.split(",")]


def mappings(graph, pattern, induced=False, labelled=False):
    """From the pattern's nodes to the graph's."""
    kind = isomorphism.DiGraphMatcher if graph.is_directed() else isomorphism.GraphMatcher
    matcher = kind(graph, pattern, node_match=isomorphism.categorical_node_match("kind", None) if labelled else None)
    found = matcher.subgraph_isomorphisms_iter() if induced else matcher.subgraph_monomorphisms_iter()
    return [{role: node for node, role in mapping.items()} for mapping in found]


def copies(graph, pattern, **options):
    return len(mappings(graph, pattern, **options)) // len(mappings(pattern, pattern, **options))


def labelled_pattern(pattern, labels):
    graph = nx.Graph(links_of(pattern))
    nx.set_node_attributes(graph, dict(enumerate(labels)), "kind")
    return graph


@seeds
def test_triangles(context, device, seed):
    peer = random_graph(seed, 200, 0.1)
    graph = gmine.Graph(peer, context=context)
    triangles = nx.triangles(peer)
    census = graph.count_patterns(3)
    assert census.report["run.device"].startswith(device)
    assert census.counts["triangle"] == graph.match("triangle") == sum(triangles.values()) // 3
    assert graph.orbits()[:, [0, 3]].tolist() == [[peer.degree[node], triangles[node]] for node in peer]


@seeds
def test_triad_census(context, seed):
    peer = random_graph(seed, 40, directed=True)
    counts = gmine.Graph(peer, context=context).count_patterns(3).counts
    connected = {name: count for name, count in nx.triadic_census(peer).items() if name not in ("003", "012", "102")}
    assert counts == connected
    census = igraph.Graph.from_networkx(peer).triad_census()
    assert counts == {name: census[name] for name in connected}


@seeds
@pytest.mark.parametrize(("size", "directed"), [(3, False), (4, False), (5, False), (6, False), (3, True), (4, True)])
def test_census(context, seed, size, directed):
    peer = igraph.Graph.from_networkx(random_graph(seed, directed=directed))
    table = gmine.Graph(peer, context=context).count_patterns(size)
    counts = {igraph.Graph(links_of(row["pattern"]), directed=directed).isoclass(): row["count"] for row in table}
    assert counts == {shape: n for shape, n in enumerate(peer.motifs_randesu(size)) if not math.isnan(n)}


@seeds
def test_non_induced_census(context, seed):
    peer = igraph.Graph.from_networkx(random_graph(seed))
    table = gmine.Graph(peer, context=context).count_patterns((3, 5), non_induced=True)
    assert len(table) == 2 + 6 + 21
    for row in table:
        pattern = igraph.Graph(links_of(row["pattern"]))
        assert row["count"] * pattern.count_automorphisms() == peer.count_subisomorphisms_vf2(pattern)


@seeds
def test_labelled_census(context, seed):
    peer = random_graph(seed, 16)
    graph = gmine.Graph(peer, labels="kind", context=context)
    table = graph.count_patterns(3, labels=True)
    assert sum(table["count"]) == sum(graph.count_patterns(3)["count"])
    for row in table:
        pattern = labelled_pattern(row["pattern"], row["labels"])
        assert row["count"] == copies(peer, pattern, induced=True, labelled=True)


@seeds
def test_cliques(context, seed):
    peer = random_graph(seed, 30, 0.6)
    sizes = collections.Counter(len(clique) for clique in nx.enumerate_all_cliques(peer) if len(clique) >= 3)
    graph = gmine.Graph(peer, context=context)
    assert graph.count_cliques("all").counts == sizes
    assert graph.count_cliques(range(4, 6)).counts == {4: sizes[4], 5: sizes[5]}
    assert graph.count_cliques()["count"] == [len(igraph.Graph.from_networkx(peer).cliques(4, 4))]


@seeds
@pytest.mark.parametrize("induced", [False, True])
@pytest.mark.parametrize(
    "pattern",
    [nx.house_graph(), nx.cycle_graph("wxyz"), nx.DiGraph(["ab", "bc", "ac"]), nx.DiGraph(["ab", "ba", "cb", "cd"])],
    ids=["house", "square", "feed-forward", "mutual-with-tail"],
)
def test_matches(context, seed, pattern, induced):
    peer = random_graph(seed, 16, 0.35, pattern.is_directed())
    graph = gmine.Graph(peer, context=context)
    expected = mappings(peer, pattern, induced)
    listed = [dict(zip(pattern, row, strict=True)) for row in graph.list_matches(pattern, induced=induced)]

    def subgraph(mapping):
        link = tuple if pattern.is_directed() else frozenset
        return frozenset(link((mapping[a], mapping[b])) for a, b in pattern.edges)

    assert all(mapping in expected for mapping in listed)
    assert set(map(subgraph, listed)) == set(map(subgraph, expected))
    assert graph.match(pattern, induced=induced) == len(listed) == copies(peer, pattern, induced=induced) > 0


@seeds
def test_labelled_match(context, seed):
    peer = random_graph(seed)
    count = gmine.Graph(peer, labels="kind", context=context).match([(0, 1), (1, 2)], pattern_labels=["a", "a", "b"])
    assert count == copies(peer, labelled_pattern("0-1,1-2", "aab"), labelled=True) > 0


@seeds
def test_frequent(context, seed):
    peer = random_graph(seed)

    def support(pattern):
        found = mappings(peer, pattern, labelled=True)
        return min(len({mapping[role] for mapping in found}) for role in pattern)

    candidates = [labelled_pattern("0-1", labels) for labels in ("aa", "ab", "bb")]
    candidates += [labelled_pattern("0-1,0-2", middle + ends) for middle in "ab" for ends in ("aa", "ab", "bb")]
    table = gmine.Graph(peer, labels="kind", context=context).frequent(8, max_edges=2)
    assert sorted(table["support"]) == sorted(n for n in map(support, candidates) if n >= 8)
    assert table["support"] == [support(labelled_pattern(row["pattern"], row["labels"])) for row in table] != []


def test_motifs(context):
    peer = igraph.Graph.Famous("Zachary")
    graph = gmine.Graph(peer, context=context)
    wedge, triangle = graph.motifs(3, samples=50, seed=7)
    assert [wedge["count"], triangle["count"]] == peer.motifs_randesu(3)[2:]
    # Graphs with the same degrees have the same number of paths of two edges.
    assert wedge["mean"] + 3 * triangle["mean"] == pytest.approx(sum(math.comb(d, 2) for d in peer.degree()))
    assert triangle["z"] == pytest.approx((triangle["count"] - triangle["mean"]) / triangle["sd"], rel=1e-4)
    assert graph.motifs(3, samples=50, seed=7)[1] == triangle != graph.motifs(3, samples=50, seed=8)[1]


@pytest.mark.parametrize("null", ["degrees", "labels", "edges"])
def test_null_graphs_give_the_scores_of_motifs(context, null):
    peer = nx.relabel_nodes(nx.karate_club_graph(), lambda vertex: f"member {vertex}")
    graph = gmine.Graph(peer, labels="club", context=context)
    drawn = [nx.Graph(edges.tolist()) for edges in graph.null_graphs(70, null=null, seed=3)]
    assert [sample.number_of_edges() for sample in drawn] == [78] * 70
    assert all(dict(sample.degree) == dict(peer.degree) for sample in drawn) == (null != "edges")
    assert nx.Graph(next(graph.null_graphs(null=null, first=70, seed=3)).tolist()).edges == drawn[-1].edges
    triangles = [sum(nx.triangles(sample).values()) // 3 for sample in drawn]
    (row,) = graph.motifs(pattern=nx.complete_graph(3), null=null, samples=70, seed=3, profile=True)
    assert row["mean"] == pytest.approx(sum(triangles) / 70, rel=1e-5)
    assert row["p_low"] == pytest.approx((1 + sum(count <= 45 for count in triangles)) / 71, rel=1e-5)
    labelled = graph.motifs(labels=True, null=null, samples=70, seed=3)
    means = [row["mean"] for row in labelled if row["name"] == "triangle"]
    assert sum(means) == pytest.approx(row["mean"], rel=1e-4)
    assert set(labelled[0]["labels"]) <= {"Mr. Hi", "Officer"}


def test_null_graphs_check_their_arguments_at_once():
    graph = gmine.Graph([], vertices=3)
    assert [edges.shape for edges in graph.null_graphs(2)] == [(0, 2)] * 2
    with pytest.raises(gmine.ArgumentError, match="degrees"):
        graph.null_graphs(null="degres")


@seeds
def test_edge_orbits_follow_the_callers_edges(context, seed):
    peer = random_graph(seed)
    edges = [*peer.edges, *((b, a) for a, b in peer.edges), ("n0", "n0")]
    edges = [edges[i] for i in np.random.default_rng(seed).permutation(len(edges))]

    def wedges_and_triangles(a, b):
        shared = len(set(peer[a]) & set(peer[b]))
        return [0, 0] if a == b else [peer.degree[a] + peer.degree[b] - 2 - 2 * shared, shared]

    graph = gmine.Graph(edges, context=context)
    orbits = graph.orbits(5, edges=True)
    assert orbits.shape == (len(edges), 68)
    assert orbits[:, :2].tolist() == list(itertools.starmap(wedges_and_triangles, edges))
    table = graph.orbit_table(edges=True)
    assert len(table) == peer.number_of_edges()
    assert all([row["o0"], row["o1"]] == wedges_and_triangles(row["source"], row["target"]) for row in table)


def test_counts_have_any_size(context):
    cliques = gmine.Graph(nx.complete_graph(150), context=context).count_cliques("all")
    assert cliques.counts == {size: math.comb(150, size) for size in range(3, 151)}
    assert cliques.to_pandas()["count"].tolist() == cliques["count"]
    leaves = 150_000
    star = gmine.Graph(np.column_stack([np.zeros(leaves, int), np.arange(1, leaves + 1)]), context=context)
    assert star.match("5-star") == star.orbits(5)[0, 23] == math.comb(leaves, 4) > 2**64

"""Data in memory gives the graph that its file gives, and nothing about it misleads."""

import shutil
import warnings

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pytest
import scipy.io
import scipy.sparse

import gmine


def arcs(graph):
    rows = graph.list_matches("0>1" if graph.directed else "0-1")
    return sorted(row if graph.directed else tuple(sorted(row)) for row in rows)


def outcome(source, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        graph = gmine.Graph(source, **options)
    return tuple(graph.vertices), arcs(graph), graph.info(), len(caught)


class OnlyAStream:
    def __init__(self, table):
        self.__arrow_c_stream__ = table.__arrow_c_stream__


SYNAPSES = "pre,post,kind,id,Weight\nb,a,gap,7,1\na,b,chem,8,2\nb,c,chem,9,3\nc,d,gap,10,9\nd,d,chem,11,1\n"
TABLES = {
    "to before from": ("to,from\n1,2\n2,30\n", {"directed": True}),
    "padded names": ("Source,Target\n a,b\nb ,c\nc,a \n", {}),
    "old indices": (",Unnamed: 0,x,y\n0,0,5,6\n1,1,6,9\n", {}),
    "no known headings": ("x,y,z\n5,6,0.5\n6,9,1.5\n", {}),
    "a better pair": ("tf,target,source\na,b,x\nb,c,x\nc,a,y\n", {"directed": True}),
    "weights of zero": ("from,to,weight\n1,2,0\n2,3,1\n", {}),
    "chosen columns": (SYNAPSES, {"columns": ("post", 3), "directed": True}),
    "keep": (SYNAPSES, {"keep": ["kind=chem", "id<11"]}),
    "keep nothing": (SYNAPSES, {"keep": "kind=none"}),
    "min_weight": (SYNAPSES, {"min_weight": 3}),
    "min_weight by direction": (SYNAPSES, {"min_weight": 3, "directed": True}),
    "keep and then min_weight": (SYNAPSES, {"min_weight": 3, "keep": "kind=chem"}),
    "missing ends dropped": ("from,to\n1,2\n3,\n2,4\n", {"keep": "to!="}),
    "two kinds": ("user,item\n1,1\n1,2\n2,1\n", {}),
    "bipartite": ("user,item,weight\n1,1,5\n1,2,3\n2,1,3\n", {"bipartite": True, "min_weight": 4, "directed": True}),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_the_same_graph_as_a_file_a_frame_and_an_arrow_stream(name, tmp_path):
    text, options = TABLES[name]
    path = tmp_path / "table.csv"
    path.write_text(text)
    *expected, info, warning_count = outcome(path, **options)
    for source in pd.read_csv(path), OnlyAStream(pyarrow.csv.read_csv(path)):
        *found, found_info, found_count = outcome(source, **options)
        assert (found, found_info, found_count) == (expected, info, warning_count)


def test_headings_set_the_direction_and_blanks_split_no_vertex():
    assert arcs(gmine.Graph(pd.DataFrame({"to": ["a "], "from": [" b"]}), directed=True)) == [("b", "a")]
    padded = gmine.Graph(pd.DataFrame([("a ", "b")]), vertices=["b", "a "], labels={"a ": 1, "b": 2})
    assert list(padded.list_matches("0-1", pattern_labels=[1, 2])) == [("a", "b")]


def test_arrow_types():
    names = pa.chunked_array([pa.array(["a"]).dictionary_encode(), pa.array(["b"]).dictionary_encode()])
    table = pa.table({"when": pa.array([1, 2], pa.timestamp("ns")), "tags": [[1], []], "src": names, "dst": ["b", "c"]})
    assert arcs(gmine.Graph(table.to_reader(), directed=True)) == [("a", "b"), ("b", "c")]
    with pytest.raises(gmine.ArgumentError, match="'dst' has a missing value in row 1"):
        gmine.Graph(pa.table({"src": [1, 2], "dst": [2, None]}))


def test_dropped_rows_keep_their_place_among_edge_orbits():
    frame = pd.DataFrame([(0, 1, 5), (1, 2, 1), (1, 3, 5), (3, 0, 0), (0, 3, 7)], columns=["from", "to", "weight"])
    graph = gmine.Graph(frame, keep="weight!=0", min_weight=2)
    assert graph.orbits(edges=True)[:, 1].tolist() == [1, 0, 1, 0, 1]


WEIGHTED = [(0, 1, 2.0), (1, 0, 2.0), (1, 2, 3.0), (2, 3, 4.5)]


def multigraph():
    graph = nx.MultiGraph()
    graph.add_weighted_edges_from(WEIGHTED)
    return graph


@pytest.mark.parametrize(
    "source",
    [
        WEIGHTED,
        np.array(WEIGHTED),
        multigraph(),
        igraph.Graph([row[:2] for row in WEIGHTED], edge_attrs={"weight": [row[2] for row in WEIGHTED]}),
        scipy.sparse.coo_array(([row[2] for row in WEIGHTED], np.array(WEIGHTED, int)[:, :2].T), shape=(4, 4)),
    ],
)
def test_min_weight_and_keep_in_memory(source):
    assert arcs(gmine.Graph(source, min_weight=4)) == [(0, 1), (2, 3)]
    assert arcs(gmine.Graph(source, keep="weight>=3")) == [(1, 2), (2, 3)]


def test_weights_by_another_name():
    graph = nx.Graph([(0, 1, {"calls": 5}), (1, 2, {"calls": 1})])
    assert arcs(gmine.Graph(graph, min_weight=2, columns="source,target,calls")) == [(0, 1)]
    with pytest.raises(gmine.ArgumentError, match=r"'weight'.*\['calls'\]"):
        gmine.Graph(graph, min_weight=2)


def test_sparse_duplicates_are_summed():
    matrix = scipy.sparse.coo_array((np.array([1, 100, -1, 100], np.int8), ([0, 1, 0, 1], [1, 2, 1, 2])), shape=(3, 3))
    assert arcs(gmine.Graph(matrix)) == arcs(gmine.Graph(matrix, min_weight=200)) == [(1, 2)]
    assert gmine.Graph(matrix).orbits(edges=True).shape == (len(matrix.nonzero()[0]), 12)
    assert matrix.nnz == 4


@pytest.mark.parametrize(
    "dense",
    [[[0, 3, 0], [3, 0, 5], [0, 5, 0]], [[0, 3, 0], [3, 0, 5], [1, 0, 0]], [[0, 5], [3, 0], [0, 0]], [[0, 4j], [1, 0]]],
)
def test_a_matrix_is_the_same_graph_as_its_file(dense, tmp_path):
    scipy.io.mmwrite(tmp_path / "a.mtx", scipy.sparse.coo_array(dense))
    stored, held = (gmine.Graph(source, min_weight=4) for source in (tmp_path / "a.mtx", scipy.sparse.csr_array(dense)))
    assert stored.orbits().tolist() == held.orbits().tolist()


def test_bipartite_in_memory(tmp_path):
    graph = gmine.Graph([("a", "a"), ("a", "b")], bipartite=True, vertices=(["a", "z"], ["b", "y", "a"]))
    assert (graph.vertices, graph.orbits()[:, 0].tolist()) == (("a", "z", "b", "y", "a"), [2, 0, 1, 0, 1])
    graph.save(tmp_path / "sides.gmg")
    assert gmine.Graph(tmp_path / "sides.gmg").vertices == graph.vertices
    assert gmine.Graph(np.array([[2, 0]]), bipartite=True).vertices == (0, 1, 2, 0)
    with pytest.raises(gmine.ArgumentError, match="'bipartite' to be 0 or 1"):
        gmine.Graph(nx.path_graph(3), bipartite=True)


def test_butterflies_among_the_southern_women():
    davis = nx.davis_southern_women_graph()
    rows = list(davis.graph["top"])
    for source in davis, nx.bipartite.biadjacency_matrix(davis, rows), pd.DataFrame(list(davis.edges)):
        table = gmine.Graph(source, bipartite=True).motifs(4, samples=1000)
        butterflies = table[table["name"].index("4-cycle")]
        assert (butterflies["count"], butterflies["z"]) == (341, pytest.approx(1.7, abs=0.25))


def test_a_patterns_own_labels_count():
    karate = nx.karate_club_graph()
    pattern = nx.path_graph(3)
    nx.set_node_attributes(pattern, {0: "Mr. Hi", 1: "Officer", 2: "Officer"}, "club")
    matcher = nx.isomorphism.GraphMatcher(karate, pattern, node_match=lambda a, b: a == b)
    expected = sum(1 for _ in matcher.subgraph_monomorphisms_iter())
    assert gmine.Graph(karate, labels="club").match(pattern) == expected
    assert (
        gmine.Graph(karate, labels=dict(karate.nodes(data="club"))).match(igraph.Graph.from_networkx(pattern))
        == expected
    )
    assert gmine.Graph(karate, labels="club").match(pattern.edges) == 528
    with pytest.warns(gmine.GmineWarning, match="attributes .*club.* are ignored"):
        assert gmine.Graph(karate, labels=[1] * 34).match(pattern) == 528
    del pattern.nodes[0]["club"]
    with pytest.raises(gmine.ArgumentError, match="'club', but not all"):
        gmine.Graph(karate, labels="club").match(pattern)


def test_vertex_files_serve_files_and_memory_alike(tmp_path):
    (tmp_path / "edges.el").write_text("1 2\n2 4\n")
    (tmp_path / "nodes.csv").write_text("id,age,kind\n4,1,x\n3,1,\n2,1,y\n1,1,y\n")
    for source in tmp_path / "edges.el", [(1, 2), (2, 4)], pd.DataFrame([(1, 2), (2, 4)]), nx.Graph([(1, 2), (2, 4)]):
        graph = gmine.Graph(source, vertices=tmp_path / "nodes.csv", label_column="kind", default_label="?")
        assert (graph.vertices, graph.orbits()[:, 0].tolist()) == ((4, 3, 2, 1), [1, 0, 2, 1])
        assert (list(graph.list_matches("0-1", pattern_labels=["x", "y"])), graph.info()["labels"]) == ([(4, 2)], 3)
    assert gmine.Graph([(0, 1)], labels={0: "a"}, default_label=7).match("0-1", pattern_labels=["a", 7]) == 1


def test_an_array_whose_rows_are_shifted_gets_a_warning(tmp_path):
    (tmp_path / "edges.el").write_text("1 2\n2 4\n")
    for source in tmp_path / "edges.el", pd.DataFrame([(1, 2), (2, 4)]):
        with pytest.warns(gmine.GmineWarning, match="gaps"):
            gmine.Graph(source).orbits()


@pytest.mark.parametrize(
    "write", [nx.write_graphml, nx.write_gexf, nx.write_gml, nx.write_pajek, "graphml", "gml", "pajek"]
)
@pytest.mark.parametrize("directed", [False, True])
def test_files_of_networkx_and_igraph(write, directed, tmp_path):
    source = nx.gnp_random_graph(25, 0.25, seed=1, directed=directed)
    nx.set_edge_attributes(source, {edge: 1.0 + sum(edge) % 3 for edge in source.edges}, "weight")
    source.add_node(25)
    path = str(tmp_path / "graph.dat")
    if isinstance(write, str):
        igraph.Graph.from_networkx(source).write(path, write)
    else:
        write(nx.relabel_nodes(source, lambda node: f"né <{node}> & co"), path)
    for options in {}, {"min_weight": 2}:
        stored, held = gmine.Graph(path, directed=directed, **options), gmine.Graph(source, **options)
        assert stored.orbits().tolist() == held.orbits().tolist()
        assert stored.count_patterns(3).counts == held.count_patterns(3).counts


def test_a_stored_graph_may_be_written_over(karate, tmp_path):
    gmine.Graph(karate).save(tmp_path / "graph.gmg")
    gmine.Graph(nx.complete_graph(40)).save(tmp_path / "other.gmg")
    graph = gmine.Graph(tmp_path / "graph.gmg")
    shutil.copyfile(tmp_path / "other.gmg", tmp_path / "graph.gmg")
    assert graph.match("triangle") == 45
    (tmp_path / "graph.gmg").write_bytes(b"")
    assert graph.match("triangle") == 45


def test_text_stays_text():
    table = gmine.Graph([("a\x1b[31m", "b\x9b2J\n")]).orbit_table()
    assert table["vertex"] == ["a\x1b[31m", "b\x9b2J\n"]
    assert r"a\x1b[31m" in repr(table)
    assert r"b\x9b2J\n" in repr(table)
    with pytest.raises(gmine.InputError, match=r"cannot read \?2J"):
        gmine.Graph("\x9b2J")

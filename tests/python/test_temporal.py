import datetime
from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import gmine

RING = [("a", "b"), ("b", "c"), ("c", "a"), ("c", "a")]


def test_tables_give_what_their_file_gives(root, context, tmp_path):
    path = root / "datasets" / "payments.csv"
    options = {"time": "time", "edge_labels": "kind", "keep": "amount>100", "context": context}
    from_file = gmine.Graph(path, **options)
    frame = pd.read_csv(path)
    dated = frame.assign(time=pd.to_datetime(frame["time"], utc=True).dt.tz_convert("Asia/Tokyo"))
    graphs = [gmine.Graph(source, **options) for source in (frame, dated, pa.Table.from_pandas(dated))]
    graphs[1].save(tmp_path / "payments.gmg")
    rings = sorted(from_file.list_temporal("3d", "3-cycle"))
    assert len(rings) == 2
    assert rings[0] == (
        "Alder",
        "Birch",
        "Cedar",
        "2024-05-02T09:15:00Z",
        "2024-05-02T16:05:00Z",
        "2024-05-03T14:20:00Z",
    )
    for graph in (*graphs, gmine.Graph(tmp_path / "payments.gmg", context=context)):
        assert graph.temporal("1w").counts == from_file.temporal("1w").counts
        assert graph.temporal("1w", per="vertex").counts == from_file.temporal("1w", per="vertex").counts
        assert sorted(graph.list_temporal("3d", "3-cycle")) == rings
        assert graph.temporal("3d", "3-cycle", pattern_edge_labels=["wire", "wire", "cash"])["count"] == [1]
    assert from_file.temporal("1w").plot().svg.count("<g ") == 36


@pytest.mark.parametrize(
    ("times", "within", "last"),
    [
        ([-1, 0, 1, 2], 2, 1),
        ([2**70, 2**70 + 1, 2**70 + 2, 2**70 + 3], 2, 2**70 + 2),
        (np.array([0.1, 0.2, 0.4, 0.5]), 0.3, Decimal("0.4")),
        (np.arange(4).astype("datetime64[ns]"), "2ns", "1970-01-01T00:00:00.000000002"),
        ([datetime.date(2021, 3, day) for day in (1, 2, 3, 4)], "2d", "2021-03-03T00:00:00"),
    ],
)
def test_a_time_for_each_edge(context, times, within, last):
    (row,) = gmine.Graph(RING, time=times, context=context).list_temporal(within, "3-cycle")
    assert (*row[:3], row[5]) == ("a", "b", "c", last)


def test_times_beside_the_edges(context):
    rows = [(*ends, time) for ends, time in zip(RING, [1, 2, 2, 3], strict=True)]
    multigraph = nx.MultiDiGraph([(source, target, {"sent": time}) for source, target, time in rows])
    for graph in gmine.Graph(rows, time=3, context=context), gmine.Graph(multigraph, time="sent", context=context):
        assert graph.info()["events"] == 4
        assert graph.temporal(5).counts["0>1,1>2,2>0"] == 1
        assert graph.temporal(5, "3-cycle", ties="rows").counts == {"0>1,1>2,2>0": 2}
        assert len(list(graph.list_temporal(5, "0>1", limit=3))) == 3
    assert gmine.Graph([], time=[], context=context).temporal(1, "3-cycle")["count"] == [0]


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (RING, {"time": [1, 2, 3]}, "4 edges, but 3 times"),
        (RING, {"time": [1, 2, None, 4]}, "event 2: it is missing"),
        (RING, {"time": [1, 2, float("nan"), 4]}, "event 2: it is missing"),
        (RING, {"time": [1, 2, 3, "2021-03-04"]}, "event 3: unlike the first"),
        (RING, {"time": ["03/04/2021"] * 4}, "its day or its month"),
        (RING, {"time": [1, 2, 3, 4], "min_weight": 1}, "cannot be combined"),
        (nx.path_graph(2), {"time": [1]}, "needs a directed graph"),
        (RING, {}, "the graph has no times"),
    ],
)
def test_what_is_refused(source, options, cause):
    with pytest.raises(gmine.ArgumentError, match=cause):
        gmine.Graph(source, **options).temporal(1)

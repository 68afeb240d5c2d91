"""Estimates, against the exact counts."""

import networkx
import pytest

import gmine


@pytest.fixture
def karate():
    return gmine.Graph(networkx.karate_club_graph())


def test_estimates_bound_the_counts_and_say_what_they_are(karate):
    for count in (karate.count_patterns, karate.count_cliques):
        table = count((3, 4), error="5%", confidence=0.9999)
        assert "Estimated counts of" in repr(table)
        assert table.report["estimate.confidence"] == "0.9999"
        for row, exact in zip(table, count((3, 4))["count"], strict=True):
            assert row["low"] <= exact <= row["high"]


def test_an_estimated_match_is_no_plain_number(karate):
    (row,) = karate.match("house", error=0.05, confidence="99.99%")
    assert row["low"] <= karate.match("house") <= row["high"]
    assert karate.match("house", error=0.05, seed=2)[0] != karate.match("house", error=0.05, seed=3)[0]


def test_options_of_sampling_are_not_ignored(karate):
    with pytest.raises(gmine.ArgumentError, match="only with --error"):
        karate.match("house", seed=2)
    with pytest.raises(gmine.ArgumentError, match="cannot be combined"):
        karate.count_cliques(3, error=0.1, per="vertex")

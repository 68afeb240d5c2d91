#!/usr/bin/env bash
# Edge labels from each kind of file.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

# arcs_of LABEL FILE [OPTION...]
arcs_of() {
    gmine match "${@:2}" --directed --pattern '0>1' --pattern-edge-labels "$1" --list --quiet | tail -n +2 | sort | xargs
}

# Each file has 1>2 with the labels 5 and 7, 2>1 with 7, and 2>3 with 5.
expect_the_graph() {
    equals "$(arcs_of 5 "$@") and $(arcs_of 7 "$@")" "1 2 2 3 and 1 2 2 1"
}

test_every_format() {
    printf '1 2 5\n1 2 7\n2 1 7\n2 3 5\n3 3 9\n1 2 5\n' >plain.el
    expect_the_graph plain.el --edge-labels 3
    printf '\xef\xbb\xbfKind,from,to\r\n"5",1,2\r\n 7 ,1,2\r\n7,2,1\r\n5,2,3\r\n' >table.csv
    expect_the_graph table.csv --edge-labels kind
    printf 't # 0\nv 1 a\nv 2 a\nv 3 a\ne 1 2 5\ne 1 2 7\ne 2 1 7\ne 2 3 5\n' >graph.lg
    expect_the_graph graph.lg --edge-labels label
    printf '%%%%MatrixMarket matrix coordinate integer general\n3 3 4\n1 2 5\n1 2 7\n2 1 7\n2 3 5\n' >graph.mtx
    expect_the_graph graph.mtx --edge-labels value
    {
        printf 'graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 ]\n'
        printf 'edge [ source %s target %s kind "%s" ]\n' 1 2 5 1 2 7 2 1 7 2 3 5
        echo ']'
    } >graph.gml
    expect_the_graph graph.gml --edge-labels kind
    {
        printf '<graphml><key id="k" for="edge" attr.name="kind"><default>5</default></key>'
        printf '<graph edgedefault="directed"><node id="1"/><node id="2"/><node id="3"/>'
        printf '<edge source="1" target="2" directed="false"><data key="k">7</data></edge>'
        printf '<edge source="1" target="2"/><edge source="2" target="3"/></graph></graphml>\n'
    } >graph.graphml
    expect_the_graph graph.graphml --edge-labels kind
    gmine convert plain.el graph.gmg --directed --edge-labels 3 --quiet
    expect_the_graph graph.gmg
}

test_labels_follow_the_rows_that_stay() {
    printf 'a,b,weight,kind\n1,4,1,7\n1,2,2,5\n1,2,2,7\n4,5,9,\n2,1,3,7\n2,3,3,5\n' >table.csv
    expect_the_graph table.csv --edge-labels kind --min-weight 3 --keep 'kind!='
    refuses "line 5" gmine info table.csv --edge-labels kind
    holds err "needs a label in every row"
}

# Several threads and blocks, with ids that turn out to need the dictionary.
test_a_large_file() {
    awk 'BEGIN { for (i = 0; i < 150000; i++) print i, i + 1, "kind" i % 1000; print "99999999999 0 kind7" }' >large.el
    exits 0 gmine match large.el --edge-labels 3 --threads 3 --pattern 0-1-2 --pattern-edge-labels kind7,kind8
    holds out $'\t150'
    exits 0 gmine match large.el --edge-labels 3 --threads 3 --pattern 0-1 --pattern-edge-labels kind7
    holds out $'\t151'
}

test_a_wrong_column_is_named() {
    printf 'from,to,kind\n1,2,x\n' >table.csv
    refuses '--edge-labels names "type"' gmine info table.csv --edge-labels type
    refuses "one of the ends" gmine info table.csv --columns from,to --edge-labels to
    printf '2 1\n2\n1\n' >mesh.graph
    refuses "--edge-labels does not apply" gmine info mesh.graph --edge-labels 3
}

test_ignored_labels_are_told_unless_that_is_meant() {
    printf 'v 1 a\nv 2 a\nv 3 a\ne 1 2 x\ne 2 3 y\n' >graph.lg
    exits 0 gmine info graph.lg --quiet
    holds err "--edge-labels label reads them"
    exits 0 gmine info graph.lg --edge-labels none --quiet
    equals "$(cat err)" ""
}

test_only_a_graph_with_edge_labels_needs_version_2() {
    printf '1 2 x\n2 3 y\n' >graph.el
    gmine convert graph.el plain.gmg --quiet
    gmine convert graph.el labelled.gmg --edge-labels 3 --quiet
    gmine convert labelled.gmg stripped.gmg --edge-labels none --quiet
    equals "$(od -An -j8 -N4 -tu4 plain.gmg | xargs) $(od -An -j8 -N4 -tu4 labelled.gmg | xargs)" "1 2"
    cmp plain.gmg stripped.gmg
}

run_tests

#!/usr/bin/env bash
# The commands, their arguments and their settings, as a user types them.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

counts() {
    tail -n +2 out | cut -f 4 | xargs
}

test_count_patterns() {
    exits 0 gmine count-patterns karate.el
    equals "$(head -n 1 out)" $'size\tname\tpattern\tcount'
    equals "$(counts)" "393 45 1098 681 452 36 85 11"
    equals "$(cat err)" "gmine: karate.el: read 78 rows: 34 vertices, 78 edges; dropped 0 self-loops and 0 repeats"
}

test_options_go_before_or_after_the_graph() {
    exits 0 gmine count-patterns --size=2-3 karate.el --non-induced
    equals "$(counts)" "78 528 45"
    POSIXLY_CORRECT=1 exits 0 gmine count-patterns karate.el --size 2
    equals "$(counts)" 78
    cp karate.el ./--help
    exits 0 gmine count-patterns --size 2 -- --help
    equals "$(counts)" 78
}

test_standard_input_and_load_options() {
    printf '9 9\na;1;2\nb;2;3\nc;3;1\n' >rows
    exits 0 gmine count-patterns - --size 3 --skip-lines 1 --columns 2,3 <rows
    equals "$(counts)" "0 1"
    holds err "standard input: read 3 rows"
}

test_info() {
    printf '1 2\n2 1\n1 2\n3 3\n' >graph.el
    exits 0 gmine info graph.el --format CSV
    equals "$(cat out)" $'vertices,edges,max_degree,self_loops,repeats,rows,labels\n3,1,1,1,2,4,0'
    exits 0 gmine info graph.el --format csv --directed
    equals "$(cut -d , -f 5,8 out)" $'repeats,arcs\n1,2'
}

test_json_and_stats() {
    needs jq
    exits 0 gmine count-patterns karate.el --format json --stats --quiet --device cpu
    equals "$(jq -c '[.graph.edges, .counted, .rows[1].size, .rows[1].count, .run.device]' out)" \
        '[78,"induced subgraphs",3,"45","cpu"]'
    equals "$(jq '.run.seconds | .total >= .load and .mine > 0' out)" true
    holds err "strategy: formula"
    holds err "seconds.mine: "
    lacks err "78 rows"
    exits 0 gmine devices --format json
    equals "$(jq '.rows | type' out)" '"array"'
}

test_a_missing_gpu() {
    export CUDA_VISIBLE_DEVICES=""
    exits 0 gmine devices
    equals "$(cut -f 1,2 out)" $'device\tname'
    holds err "no GPU: "
    exits 3 gmine count-patterns karate.el --device cuda
    equals "$(cat out)" ""
    exits 0 gmine count-patterns karate.el --memory-mode combined --stats
    holds err "running on the CPU"
    holds err "device: cpu"
}

test_a_small_budget() {
    exits 3 gmine count-patterns karate.el --set memory.host_budget=100
    holds err memory.host_budget
}

test_flags_override_the_file() {
    printf 'threads: 7\nstrategy: formula\nmemory:\n  mode: gpu\n' >file.yaml
    exits 0 gmine config --threads 3 --set memory.mode=Zero_Copy --config file.yaml
    holds out "threads: 3 "
    holds out "strategy: formula "
    holds out "  mode: zero-copy "
    mv out saved.yaml
    exits 0 gmine config --config saved.yaml
    cmp out saved.yaml
}

test_help_and_version() {
    local command
    exits 0 gmine --help
    mv out overview
    for command in count-patterns info devices config; do
        holds overview "  $command "
        exits 0 gmine "$command" --wrong --help
        holds out "  gmine $command"
        holds out "--memory-mode MODE"
        equals "$(grep -c '.\{81\}' out)" 0
    done
    lacks out --columns
    exits 0 gmine help count-patterns
    holds out "--size K|A-B"
    exits 0 gmine --version
    grep -qxE 'gmine [0-9]+\.[0-9]+\.[0-9]+' out
}

test_bad_usage() {
    refuses count-patterns gmine
    refuses "unknown command 'karate.el'" gmine karate.el
    refuses "needs a graph" gmine count-patterns
    refuses "takes one graph" gmine info karate.el karate.el
    refuses "takes no graph" gmine devices karate.el
    refuses "--size needs a value" gmine count-patterns karate.el --size
    refuses "--quiet with no value" gmine info karate.el --quiet=1
    refuses "write --size K" gmine count-patterns karate.el -size 3
    refuses "unknown option 'x'" gmine info karate.el -x
    refuses "did you mean 'memory-mode'?" gmine info karate.el --mem gpu
    refuses "did you mean 'threads'?" gmine info karate.el --thread
    refuses "info does not take --size" gmine info karate.el --size 3
    refuses "does not take --directed" gmine devices --directed
    refuses "--vertex-labels" gmine count-patterns karate.el --labels
    refuses "--set strategy=" gmine info karate.el --strategy plan
    refuses "KEY=VALUE" gmine config --set threads
    refuses "did you mean 'json'?" gmine info karate.el --format jsn
}

test_bad_input() {
    refuses absent.el gmine info absent.el
    refuses "absent?[2J.el" gmine info $'absent\e[2J.el'
    printf '1 2\n2 3\n4\n' >short.el
    refuses "line 3" gmine info short.el
    echo "threads: many" >file.yaml
    refuses "file.yaml, line 1" gmine info karate.el --config file.yaml
}

# Nothing ever writes to this pipe, so a load would wait until the time limit.
test_a_wrong_request_fails_before_the_load() {
    mkfifo endless
    refuses sizes timeout 20 gmine count-patterns endless --size 99
    refuses strategy timeout 20 gmine count-patterns endless --directed --set strategy=plan
    refuses "needs --pattern" timeout 20 gmine match endless
    refuses skip-lines timeout 20 gmine count-patterns endless --skip-lines x
    refuses absent/file timeout 20 gmine count-patterns endless --output absent/file
}

test_labelled_and_directed_censuses() {
    printf 'a b\nb c\na c\nc d\n' >loop.el
    printf 'a\tx, y\nb\t=1\nc\t=1\nd\tq"r\n' >labels.tsv
    exits 0 gmine count-patterns loop.el --size 3 --directed
    holds out $'3\t030T\t0>1,0>2,1>2\t1'
    holds out $'3\t021C\t0>2,1>0\t2'
    equals "$(wc -l <out)" 14
    exits 0 gmine count-patterns loop.el --size 3 --labels --vertex-labels labels.tsv
    holds out $'3\ttriangle\t0-1,0-2,1-2\t1\t=1,=1,"x, y"'
    holds out $'3\twedge\t0-1,0-2\t1\t=1,"q""r","x, y"'
    equals "$(wc -l <out)" 4
}

test_cliques() {
    exits 0 gmine count-cliques karate.el --size ALL
    equals "$(cat out)" $'size\tcount\n3\t45\n4\t11\n5\t2'
    exits 0 gmine count-cliques karate.el --size 5-7 --set strategy=expand
    equals "$(cat out)" $'size\tcount\n5\t2\n6\t0\n7\t0'
    awk 'BEGIN { for (u = 0; u < 140; u++) for (v = 0; v < u; v++) print u, v }' >complete.el
    exits 0 gmine count-cliques complete.el --size 70
    holds out $'70\t93820969697840041204785894580506297666600'
    refuses "start at 1" gmine count-cliques karate.el --size 0
}

test_frequent_patterns() {
    printf 'v 0 a\nv 1 b,c\nv 2 a\nv 3 b,c\ne 0 1\ne 1 2\ne 2 3\n' | sed '1i t # 0' >path.lg
    exits 0 gmine frequent path.lg --min-support 2
    equals "$(cat out)" $'edges\tpattern\tlabels\tsupport\n1\t0-1\ta,"b,c"\t2'
    exits 0 gmine frequent path.lg --min-support 9
    equals "$(cat out)" $'edges\tpattern\tlabels\tsupport'
    refuses "--min-support" gmine frequent path.lg
    refuses "--vertex-labels" gmine frequent karate.el --min-support 2
}

test_motifs() {
    exits 0 gmine motifs karate.el --size 4 --samples 20 --seed 7 --threads 1
    mv out one_thread
    exits 0 gmine motifs karate.el --size 4 --samples 20 --seed 7 --threads 3
    equals "$(cat out)" "$(cat one_thread)"
    exits 0 gmine motifs karate.el --size 4 --samples 20 --seed 8
    [[ $(cat out) != "$(cat one_thread)" ]] || fail "the seed changed nothing"

    # No other graph has the degrees of a star.
    printf '0 1\n0 2\n0 3\n' >star.el
    exits 0 gmine motifs star.el
    holds out $'wedge\t0-1,0-2\t3\t3\t0\t\t1'
    exits 0 gmine motifs star.el --format json
    holds out '"mean": 3, "sd": 0, "z": null, "p": 1}'
    holds err "hardly differ"
    refuses "3 to 5" gmine motifs star.el --size 6
}

# Users have published these tables, so no later chain may change them.
test_a_seed_keeps_its_random_graphs() {
    exits 0 gmine motifs karate.el --size 4 --samples 20 --seed 7 --null degrees
    equals "$(cut -f5 out | xargs)" "mean 1027.75 956.7 530.45 40.25 88.8 7.05"
    exits 0 gmine motifs karate.el --directed --samples 3 --seed 7
    equals "$(cut -f5 out | xargs)" "mean 169 47 191 0 40 0 0.333333 0 0 0 0 0 0"
}

test_null_models_and_single_motifs() {
    exits 0 gmine motifs karate.el --size 4 --samples 20 --seed 7 --profile --plot profile.svg
    equals "$(head -1 out | cut -f8- | xargs)" "p p_low q profile"
    holds profile.svg "Significance profile of"
    grep diamond out | cut -f1-9 >from_census
    exits 0 gmine motifs karate.el --pattern diamond --induced --samples 20 --seed 7 --profile
    equals "$(tail -1 out | cut -f1-9)" "$(cat from_census)"
    exits 0 gmine motifs karate.el --pattern 11-path --samples 2 --null edges --plot large.svg
    holds large.svg "as many edges"

    # These labels split the graph into two cliques, so with them nothing can move.
    printf '%s\n' "a b" "b c" "a c" "x y" "y z" "x z" >two.el
    printf '%s\n' "a 1" "b 1" "c 1" "x 2" "y 2" "z 2" >sides.txt
    exits 0 gmine motifs two.el --vertex-labels sides.txt --labels --null labels
    equals "$(tail -n +2 out | cut -f2,4,5,9 | xargs)" "triangle 1 1 1,1,1 triangle 1 1 2,2,2"
    exits 0 gmine motifs two.el --vertex-labels sides.txt --labels
    holds out $'wedge\t0-1,0-2\t0\t'

    refuses "with --bipartite" gmine motifs karate.el --null bipartite
    refuses "no vertex labels" gmine motifs karate.el --null labels
    refuses "degrees" gmine motifs karate.el --null degres
    refuses "cannot be combined with --size" gmine motifs karate.el --pattern house --size 3
    refuses "only with --pattern" gmine motifs karate.el --pattern-labels a,b
}

test_null_graphs_are_those_of_motifs() {
    exits 0 gmine null-graphs karate.el --samples 3 --seed 5
    equals "$(cut -f1 out | uniq -c | xargs)" "1 sample 78 1 78 2 78 3"
    mv out three
    exits 0 gmine null-graphs karate.el --first 3 --seed 5
    equals "$(tail -n +2 out)" "$(tail -78 three)"
    exits 0 gmine match three --columns source,target --keep sample=1 --pattern 4-cycle
    equals "$(tail -1 out | cut -f2)" \
        "$(gmine motifs karate.el --pattern 4-cycle --samples 1 --seed 5 --quiet | tail -1 | cut -f5)"

    printf '%s\n' "ann x" "bob x" "bob y" "eve z" >sides.el
    exits 0 gmine null-graphs sides.el --bipartite --samples 9
    equals "$(cut -f2 out | sort -u | xargs)" "ann bob eve source"
    refuses "mix the two sides" gmine null-graphs sides.el --bipartite --null edges
}

test_plots() {
    exits 0 gmine count-patterns karate.el --plot census.svg
    equals "$(grep -c '<rect x=' census.svg)" 8
    holds census.svg ">1098</text>"
    exits 0 gmine count-patterns karate.el --size 6 --plot large.svg
    holds large.svg "the 40 largest of 112"
    printf '0 <b>&\n1 x\n' >labels.txt
    exits 0 gmine count-patterns - --size 2 --labels --vertex-labels labels.txt --plot labelled.svg <<<"0 1"
    holds labelled.svg "&#60;b&#62;&#38;,x"
    exits 0 gmine motifs karate.el --directed --samples 5 --plot motifs.svg
    holds motifs.svg ">030T</text>"
    holds motifs.svg "no variation"
    refuses "must end in .svg" gmine count-patterns karate.el --plot karate.el
    refuses "No such file" gmine count-patterns karate.el --plot missing/census.svg
}

test_a_plot_follows_links_to_a_new_file() {
    mkdir links pictures
    ln -s ../pictures/census.svg links/second.svg
    ln -s "$PWD/links/second.svg" first.svg
    exits 0 gmine count-patterns karate.el --plot first.svg
    holds pictures/census.svg "</svg>"
    [[ -L first.svg && -L links/second.svg ]] || fail "a link was replaced"
}

test_a_plot_that_cannot_be_written_is_refused_before_the_load() {
    mkdir folder.svg
    ln -s missing/census.svg link.svg
    refuses "folder.svg: Is a directory" gmine count-patterns absent.el --plot folder.svg
    refuses "link.svg: No such file" gmine count-patterns absent.el --plot link.svg
}

run_tests

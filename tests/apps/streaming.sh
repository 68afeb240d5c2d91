#!/usr/bin/env bash
# Graphs larger than the budget of the memory where they are mined. The argument is the device, cpu or cuda.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"
device=${1:?}
needs_device "$device"
side=$([[ $device == cuda ]] && echo device || echo host)

stat() {
    sed -n "s/^$1: //p" err
}

# within BYTES ARGUMENT...: the job keeps to that budget, and gives what the CPU gives without one.
within() {
    gmine "${@:2}" --device cpu --quiet >expected
    exits 0 gmine "${@:2}" --device "$device" --threads 2 --set "memory.${side}_budget=$1" --stats
    cmp out expected
    (($(stat "peak_${side}_bytes") <= $1)) || fail "${*:2} passed $1 bytes"
}

# A hub that is joined to a ring of so many vertices.
wheel() {
    awk -v n="$1" 'BEGIN { for (v = 1; v <= n; v++) print 0, v "\n" v, v % n + 1 }'
}

test_a_stored_graph_several_times_the_budget() {
    graphgen social 16 | gmine convert - graph.gmg --directed --quiet
    local budget=$((2 << 20))
    (($(wc -c <graph.gmg) > 4 * budget))
    within $budget count-cliques graph.gmg --size 3
    within $budget count-cliques graph.gmg --size 4-6
    within $budget count-patterns graph.gmg --size 3 --directed
    within $budget count-patterns graph.gmg --size 4
    if [[ $device == cuda ]]; then
        (($(stat bus_bytes.mine) > $(wc -c <graph.gmg))) || fail "too few bytes crossed the bus: $(cat err)"
    else
        equals "$(stat bus_bytes.mine) $(stat bus_bytes.build)" "0 0"
    fi
}

test_one_list_is_larger_than_a_range() {
    local leaves=300000 budget=$((1 << 20))
    # A CPU must hold the list with its sorted copies, which then exceed the half of the budget that ranges get.
    [[ $device == cuda ]] || budget=$((8 << 20))
    wheel $leaves | gmine convert - graph.gmg --quiet
    within $budget count-cliques graph.gmg --size 3
    holds out $'3\t'$leaves
    within $budget count-cliques graph.gmg --size 3-5
    within $budget count-patterns graph.gmg --size 4
    holds out "$(grep diamond out | cut -f 1-3)"$'\t'$leaves
    if [[ $device == cuda ]]; then
        within $budget orbits graph.gmg --size 4
        within $budget match graph.gmg --pattern house
        wheel 30000 | gmine convert - graph.gmg --quiet
        within $budget match graph.gmg --pattern wheel
        within $budget match graph.gmg --pattern 5-cycle
    fi
}

test_five_vertices_are_streamed() {
    [[ $device == cuda ]] || skip "the CPU keeps their columns where it works"
    graphgen social 13 | gmine convert - graph.gmg --directed --quiet
    local job
    for job in "count-patterns --size 5"{," --directed"} "orbits --size 5"{," --edges"} "match --pattern wheel"; do
        # shellcheck disable=SC2086
        within $((1 << 20)) $job graph.gmg
        (($(stat bus_bytes.mine) > 2 * $(wc -c <graph.gmg))) || fail "$job was read in place: $(cat err)"
    done
}

test_a_budget_below_any_range_names_the_bytes_needed() {
    graphgen social 14 | gmine convert - graph.gmg --quiet
    local budget=30000 needed left
    exits 3 gmine count-cliques graph.gmg --size 3 --device "$device" --set "memory.${side}_budget=$budget"
    read -r needed left < <(sed -n "s/.*smallest range.* needs \([0-9]*\) .*${side}_budget leaves \([0-9]*\)/\1 \2/p" err) ||
        fail "$(cat err)"
    within $((budget - left + needed + 4096)) count-cliques graph.gmg --size 3
}

test_text_is_built_in_pieces_and_plans_get_their_pages() {
    [[ $device == cuda ]] || skip "only a GPU does so"
    graphgen social 18 >graph.el
    local budget=$((24 << 20))
    within $budget count-patterns graph.el --size 4 --directed
    (($(stat bus_bytes.build) > 3 * 8 * $(wc -l <graph.el))) || fail "it was not sorted in runs: $(cat err)"
    within $budget orbits graph.el --size 4 --edges
    within $budget match graph.el --pattern diamond --set strategy=plan
    equals "$(stat memory_mode)" combined
    within $budget count-patterns graph.el --size 3 --set strategy=expand
}

run_tests

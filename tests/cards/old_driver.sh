#!/usr/bin/env bash
# The command, with the real CUDA runtime, on a mock driver for CUDA 11.4.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../apps/harness.sh"
export LD_LIBRARY_PATH=$GMINE_BUILD/tests/cards/mock${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
unset CUDA_VISIBLE_DEVICES
reason="the NVIDIA driver is too old: it supports CUDA 11.4, and this gmine needs"

test_asking_for_the_gpu_gives_the_reason() {
    exits 0 gmine devices
    holds err "$reason"
    exits 3 gmine count-cliques karate.el --device cuda
    holds err "$reason"
}

test_a_short_job_says_nothing() {
    exits 0 gmine count-cliques karate.el --quiet
    equals "$(cat err)" ""
}

test_a_long_job_warns_once_and_counts() {
    awk 'BEGIN { for (a = 0; a < 150; a++) for (b = 0; b < a; b++) print a, b }' >complete.el
    exits 0 gmine count-cliques complete.el --size 3-4 --set strategy=expand --threads 1 --quiet
    holds out $'4\t20260275'
    equals "$(grep -c "warning: running on the CPU.*$reason" err)" 1
}

run_tests

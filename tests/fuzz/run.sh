#!/usr/bin/env bash
# Builds the fuzzers with clang under ASan and UBSan, and runs them, one to a core.
#
#   tests/fuzz/run.sh                     a quick run of each, from a fixed seed
#   tests/fuzz/run.sh SECONDS [NAME...]   that long for each, or for those named, keeping what they learn
#
# GMINE_FUZZ_DIR names the build folder (default: build-fuzz). A failing input is left there, and printed.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
build=$(realpath -m "${GMINE_FUZZ_DIR:-$root/build-fuzz}")
seconds=${1:-}
names=("${@:2}")

install_build_packages
install_packages libcmocka-dev
command -v clang >/dev/null || install_packages clang libclang-rt-dev libomp-dev
flags=(-fsanitize=fuzzer-no-link -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    "-fsanitize-coverage-ignorelist='$root/tests/fuzz/untraced.txt'")
cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang \
    -DCMAKE_BUILD_TYPE=RelWithDebInfo -DGMINE_CUDA=OFF -DGMINE_SANITIZE=ON -DGMINE_FUZZ=ON \
    -DCMAKE_C_FLAGS="${flags[*]}" >/dev/null
cmake --build "$build" --target fuzzers -- --quiet

if ((${#names[@]} == 0)); then
    for program in "$build"/tests/fuzz/fuzz_*; do names+=("${program##*/fuzz_}"); done
fi

# fuzz NAME
fuzz() {
    local name=$1 corpus limit seeds log
    if [[ $seconds ]]; then
        corpus=$build/corpus/$name limit=("-max_total_time=$seconds")
    else
        corpus=$build/corpus/quick-$name limit=(-seed=1 -runs=5000)
        rm -rf "$corpus"
    fi
    mkdir -p "$corpus"
    case $name in
    patterns | settings) seeds=("$root/tests/fuzz/$name") ;;
    stored) seeds=("$root/tests/io/stored" "$root/tests/io/inputs") ;;
    *) seeds=("$root/tests/fuzz/readers" "$root/tests/io/inputs") ;;
    esac
    log=$build/$name.log
    if ! "$build/tests/fuzz/fuzz_$name" "${limit[@]}" -max_len=2048 -timeout=10 \
        "-dict=$root/tests/fuzz/words.dict" "-artifact_prefix=$build/$name-" \
        "$corpus" "${seeds[@]}" 2>"$log"; then
        grep -v '^#[0-9]' "$log" | tail -n 60 >&2
        # Addresses and threads steer the mutations, so the seed alone does not bring an input back.
        echo "fuzz_$name failed. Its input, in base64:" >&2
        sed -n 's/.*Test unit written to //p' "$log" | xargs -r -d '\n' base64 >&2
        return 1
    fi
    echo "fuzz_$name: $(tail -n 1 "$log")"
}

export -f fuzz
export root build seconds
printf '%s\0' "${names[@]}" | xargs -0 -n 1 -P "$(nproc)" bash -euo pipefail -c 'fuzz "$@"' fuzz

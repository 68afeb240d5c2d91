# shellcheck shell=bash
# Configures and builds gmine for the other scripts, which source this file.
# GMINE_BUILD_DIR names the build folder (default: build).

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${GMINE_BUILD_DIR:-$root/build}")
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

# The GPUs that gmine supports among those present, as CMake names them; nothing if there is no driver.
architectures_present() {
    { nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null || true; } |
        awk -F. '/^[0-9]+\.[0-9]$/ && $1 * 10 + $2 >= 75 { print $1 $2 "-real" }' | sort -u | paste -sd ';'
}

# configure [CMAKE_OPTION...]
configure() {
    # NVIDIA's installer leaves the toolkit off PATH.
    if ! command -v nvcc >/dev/null && [[ -x /usr/local/cuda/bin/nvcc ]]; then
        PATH=$PATH:/usr/local/cuda/bin
    fi
    # A folder that is already configured keeps its generator.
    if [[ ! -f $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        set -- -G Ninja "$@"
    fi
    cmake -S "$root" -B "$build" "$@"
}

# compile [CMAKE_BUILD_OPTION...]
compile() {
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@"
}

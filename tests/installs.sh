#!/usr/bin/env bash
# Installs gmine in each way that users do, outside the checkout, and counts a sample graph.
#
#   tests/installs.sh [WAY...]
#
# It builds a copy of the working tree, without CUDA except for `manylinux`. docs/architecture.md lists the ways.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
unset PYTHONPATH LD_LIBRARY_PATH CMAKE_PREFIX_PATH PKG_CONFIG_PATH
export CMAKE_GENERATOR=Ninja SKBUILD_CMAKE_DEFINE=GMINE_CUDA=OFF PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1

fail() {
    echo "installs.sh: $*" >&2
    exit 1
}

# prints TEXT COMMAND...
prints() {
    local output
    output=$("${@:2}")
    [[ $output == *"$1"* ]] || fail "\`${*:2}\` did not print '$1', but: $output"
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    "$@" >log 2>&1 || fail "\`$*\` failed: $(cat log)"
}

command_counts() {
    prints $'3\t45' "$1" count-cliques --size 3 --quiet "$karate"
}

example_counts() {
    prints "clustering coefficient: 0.2557" "$1" "$karate"
}

python_counts() {
    prints "{3: 45}" venv/bin/python -c "import gmine, sys; print(gmine.Graph(sys.argv[1]).count_cliques(3).counts)" \
        "$karate"
    command_counts venv/bin/gmine
}

make_environment() {
    install_packages python3-venv
    python3 -m venv "$1"
}

# Several ways share one build.
make_packages() {
    [[ ! -d $packages ]] || return 0
    install_packages dpkg-dev file
    quietly cmake -S "$source" -B "$scratch/build" -DGMINE_CUDA=OFF -DGMINE_TESTS=OFF
    quietly cmake --build "$scratch/build" --target package
}

unpack_tarball() {
    make_packages
    mkdir prefix
    tar -xf "$packages"/gmine-*.tar.gz -C prefix --strip-components 1
}

# build_example CMAKE_OPTION...
build_example() {
    quietly cmake -S "$source/apps/examples" -B build "$@"
    quietly cmake --build build
    example_counts build/clustering
}

# Each leaves its wheel in a folder of its name under $wheels.
make_source_wheel() {
    [[ ! -d $wheels/source ]] || return 0
    make_environment tools
    tools/bin/pip install build
    quietly tools/bin/python -m build --outdir "$wheels/source" "$source"
}

# The oldest toolkit and the oldest card are the likeliest to be broken unnoticed.
make_manylinux_wheel() {
    [[ ! -d $wheels/manylinux ]] || return 0
    GMINE_WHEEL_DIR=$PWD/toolkit GMINE_WHEEL_CUDA=${GMINE_WHEEL_CUDA:-12.4} CUDAARCHS=${CUDAARCHS:-75-real} \
        GMINE_WERROR=ON quietly "$source/scripts/wheel" "$wheels/manylinux"
    rm -r toolkit
}

try_wheel() {
    make_source_wheel
    local wheel=("$wheels"/source/gmine-*-py3-none-linux_*.whl)
    make_environment venv
    venv/bin/pip install "${wheel[0]}"
    python_counts
    venv/bin/pip install --no-compile "${wheel[0]}[test]"
    venv/bin/python -m pytest --quiet "$source/tests/python"
}

try_manylinux() {
    if ! command -v micromamba >/dev/null; then
        touch skipped
        echo "Without micromamba there is no manylinux wheel, and nothing is compiled with CUDA 12."
        return
    fi
    make_manylinux_wheel
    make_environment venv
    venv/bin/pip install --only-binary :all: "$wheels"/manylinux/gmine-*-py3-none-manylinux_2_28_x86_64.whl
    PATH=$PWD/venv/bin python_counts
    local library=(venv/lib/*/site-packages/gmine/libgmine.so) foreign
    foreign=$(ldd "${library[0]}" venv/lib/*/site-packages/gmine.scripts/gmine | grep '=>' | grep -vF "$PWD/venv/" |
        grep -vE '^\s(libc|libm|libdl|librt|libpthread|libgcc_s|libz)\.so' || true)
    [[ -z $foreign ]] || fail "the wheel needs more than manylinux promises: $foreign"
    foreign=$(nm --dynamic --defined-only "${library[0]}" | grep -v ' gmine_' || true)
    [[ -z $foreign ]] || fail "the library exports more than its own functions: $foreign"
}

# This release loads a libgomp older than OpenMP 5 for the whole process.
try_torch() {
    make_source_wheel
    ! command -v micromamba >/dev/null || make_manylinux_wheel
    make_environment venv
    venv/bin/pip install --no-compile --no-cache-dir numpy pytest 'torch==2.6.*'
    local wheel
    for wheel in "$wheels"/*/*.whl; do
        echo "Beside PyTorch: ${wheel##*/}"
        venv/bin/pip install --force-reinstall --no-deps "$wheel"
        venv/bin/python -m pytest --quiet "$source/tests/python/test_beside_torch.py"
    done
    rm -r venv
}

try_git() {
    make_environment venv
    venv/bin/pip install "git+file://$source"
    python_counts
}

try_deb() {
    make_packages
    ! dpkg-query --show gmine >/dev/null 2>&1 || fail "gmine is installed on this machine; remove it first"
    local needs
    needs=$(dpkg-deb --field "$packages"/gmine_*.deb Depends)
    [[ $needs == *libgmp* && $needs != *libgomp* && $needs != *mpi* ]] || fail "gmine depends on: $needs"
    trap 'as_root dpkg --purge gmine-mpi gmine >/dev/null' EXIT
    quietly as_root dpkg --install "$packages"/*.deb
    command_counts /usr/bin/gmine
    build_example
    prints /usr/share/man/man1/gmine.1 dpkg --listfiles gmine
    if [[ -e $scratch/build/gmine-mpi ]]; then
        prints mpi dpkg-query --show --showformat "\${Depends}" gmine-mpi
        command_counts /usr/bin/gmine-mpi
    fi
}

try_tarball() {
    unpack_tarball
    command_counts prefix/bin/gmine
    [[ ! -e $scratch/build/gmine-mpi ]] || command_counts prefix/bin/gmine-mpi
}

try_find-package() {
    make_packages
    quietly cmake --install "$scratch/build" --prefix "$PWD/prefix"
    build_example -DCMAKE_PREFIX_PATH="$PWD/prefix"
}

try_pkg-config() {
    install_packages pkg-config
    unpack_tarball
    local flags
    read -ra flags < <(pkg-config --static --cflags --libs prefix/lib*/pkgconfig/gmine.pc)
    cc "$source/apps/examples/clustering.c" "${flags[@]/#-lgmine/-l:libgmine.a}" -o clustering
    rm -r prefix
    example_counts ./clustering
}

try_fetch-content() {
    cp "$source/apps/examples/clustering.c" .
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(app LANGUAGES C)
include(FetchContent)
FetchContent_Declare(gmine GIT_REPOSITORY file://$source GIT_TAG $(git -C "$source" rev-parse HEAD))
FetchContent_MakeAvailable(gmine)
add_executable(clustering clustering.c)
target_link_libraries(clustering PRIVATE gmine::gmine)
END
    quietly cmake -S . -B build -DGMINE_CUDA=OFF -DCMAKE_BUILD_TYPE=Release
    quietly cmake --build build
    example_counts build/clustering
}

(($#)) || set -- wheel manylinux torch git deb tarball find-package pkg-config fetch-content
for way in "$@"; do
    declare -F "try_$way" >/dev/null || fail "there is no way '$way'; docs/architecture.md lists them"
done

install_build_packages
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
source=$scratch/source packages=$scratch/build/packages wheels=$scratch/wheels
karate=$scratch/source/datasets/karate.el
git init --quiet "$source"
git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -c -C "$root" --null --ignore-failed-read -T - | tar -x --no-same-owner -C "$source"
git -C "$source" add --all
git -C "$source" -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --message "A copy"
for way in "$@"; do
    (
        cd "$(mktemp -d -p "$scratch")"
        "try_$way"
        if [[ -f skipped ]]; then echo "SKIPPED $way"; else echo "ok      $way"; fi
    )
done

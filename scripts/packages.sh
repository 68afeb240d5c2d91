# shellcheck shell=bash
# Installs Debian or Ubuntu packages for the other scripts, which source this file.

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

as_root() {
    if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

# Installs those of the named packages that are missing. Standard input and output stay untouched, since
# they may belong to gmine. On other systems it does nothing, and CMake names what it cannot find.
install_packages() {
    has_apt || return 0
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing packages with apt-get: ${missing[*]}" >&2
    {
        # Scripts may run side by side, and apt fails where it would have to wait.
        flock 9
        # One unreachable source fails the update, though the others may have all that is needed.
        as_root apt-get update -qq || true
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
    } </dev/null >&2 9</var/lib/dpkg
}

# Someone who may not install packages may still have these from elsewhere.
install_build_packages() {
    install_packages build-essential cmake ninja-build libyaml-dev zlib1g-dev libgmp-dev libutf8proc-dev \
        libarchive-dev libexpat1-dev ||
        echo "They could not be installed; trying without them." >&2
}

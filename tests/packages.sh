# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that each job needs, and how to get them.

BUILD_PACKAGES=(gcc libc6-dev meson ninja-build pkg-config zlib1g-dev libdeflate-dev libzstd-dev
    libxxhash-dev libmd-dev libyaml-dev libelf-dev libdw-dev libbz2-dev scdoc)
TEST_PACKAGES=(libcmocka-dev python3-pytest python3-yaml clang llvm lld
    libclang-rt-dev g++ cmake zstd strace)
ALL_TEST_PACKAGES=(git xz-utils zsh parallel openssh-server openssh-client)
LINT_PACKAGES=(clang-format clang-tidy shellcheck flake8 mypy)
BENCH_PACKAGES=(googletest time)

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Asks before sudo is used, where somebody is there to answer.
consent_to_install() {
    local answer
    [ "$(id -u)" != 0 ] && [ -t 0 ] || return 0
    read -r -p "dev: install $* with sudo apt-get? [y/N] " answer || true
    [[ $answer != [yY]* ]] || return 0
    echo "dev: nothing was installed, and this needs: $*" >&2
    return 1
}

# need PACKAGE...: installs those that are missing. Without apt it can only name them.
need() {
    if ! command -v apt-get >/dev/null; then
        echo "dev: this needs your system's equivalents of the Debian packages: $*" >&2
        return
    fi
    local package missing=() installed
    installed=$(dpkg-query -W -f '${db:Status-Abbrev}${Package}\n${db:Status-Abbrev}${Package}:${Architecture}\n' "$@" 2>/dev/null || true)
    for package; do
        grep -qxF "ii $package" <<<"$installed" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    consent_to_install "${missing[@]}" || return
    echo "dev: installing ${missing[*]}" >&2
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" </dev/null >&2
}

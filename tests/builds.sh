# shellcheck shell=bash
# The builds that tests make beside the ordinary one.

# Any report ends the program, with a status that no test expects.
export ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1
export UBSAN_OPTIONS=exitcode=99:halt_on_error=1:print_stacktrace=1
export TSAN_OPTIONS="exitcode=99 halt_on_error=1 ${TSAN_OPTIONS:-}"

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    local log
    log=$("$@" 2>&1) || {
        echo "$log" >&2
        return 1
    }
}

# configure DIRECTORY [MESON OPTION...]: always afresh, since fuzz targets are found by name.
configure() {
    local again=()
    [ ! -f "$1/build.ninja" ] || again=(--reconfigure)
    quietly meson setup "${again[@]}" "$1" "$(dirname "${BASH_SOURCE[0]}")/.." "${@:2}"
}

# configure_sanitized DIRECTORY SANITIZERS [MESON OPTION...]: Clang's UBSan sees more than GCC's.
configure_sanitized() {
    CC=${SANITIZER_CC:-clang} configure "$1" -Db_sanitize="$2" -Db_lundef=false \
        -Doptimization=1 -Ddebug=true "${@:3}"
}

# without_aslr COMMAND...: sanitizers before Clang 18 fail at random on kernels that randomise 32
# address bits. Some containers forbid turning that off.
without_aslr() {
    if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

#!/usr/bin/env bash
# musl_libraries.sh PREFIX: builds our dependencies for musl, as static libraries, from Debian's
# source packages. Only the files that make up each library are compiled, which takes a fraction of
# the time and of the tools that their own builds would.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/builds.sh
source "$root/tests/builds.sh"

prefix=$1
work=$prefix/work
recipe=$(cksum <"$0")
[ "$(cat "$prefix/built" 2>/dev/null)" != "$recipe" ] || exit 0
rm -rf "$prefix"
mkdir -p "$prefix"/{include,lib/pkgconfig} "$work"/{lists/partial,archives/partial}
cd "$work"

# From the archives that the machine takes its packages from, without a change to its settings.
fetch_sources() {
    # shellcheck disable=SC2016
    local line='deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)'
    local apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
    quietly "${apt[@]}" update
    "${apt[@]}" indextargets --format "$line" 'Origin: Debian' 'Created-By: Packages' |
        sort -u >sources.list
    apt+=(-o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=/nonexistent)
    quietly "${apt[@]}" update
    quietly "${apt[@]}" source "$@"
}

# describe MODULE [LINKER OPTION]: for pkg-config.
describe() {
    printf '%s\n' "Name: $1" "Description: $1 for musl" "Version: 0" "Cflags: -I$prefix/include" \
        "Libs: -L$prefix/lib ${2:-}" >"$prefix/lib/pkgconfig/$1.pc"
}

# library MODULE NAME FILE...: installs the headers among the files, and compiles the rest with
# $flags into libNAME.a.
library() {
    local module=$1 name=$2 file sources=()
    for file in "${@:3}"; do
        if [[ $file == *.h ]]; then cp "$file" "$prefix/include"; else sources+=("$work/$file"); fi
    done
    mkdir "objects-$name"
    # shellcheck disable=SC2016
    printf '%s\0' "${sources[@]}" | (cd "objects-$name" && xargs -0 -P "$(nproc)" -n 1 sh -c \
        'musl-gcc -c -O1 -fPIC -w "$@" -o "$(mktemp XXXXXX.o)"' sh "-I$prefix/include" "${flags[@]}")
    ar rcs "$prefix/lib/lib$name.a" "objects-$name"/*.o
    describe "$module" "-l$name"
}

fetch_sources zlib libdeflate libzstd xxhash libmd libyaml cmocka

cp xxhash-*/xxhash.h "$prefix/include"
describe libxxhash

flags=(-DHAVE_UNISTD_H)
library zlib z zlib-*/{zlib.h,zconf.h,*.c}

flags=(-I "$work"/libdeflate-*/)
library libdeflate deflate libdeflate-*/{libdeflate.h,lib/*.c,lib/*/*.c}

flags=(-DZSTD_DISABLE_ASM)
library libzstd zstd libzstd-*/lib/{zstd.h,zstd_errors.h,{common,decompress}/*.c}

touch config.h
flags=(-I "$work")
library libmd md libmd-*/{include/md5.h,src/md5.c}

flags=(-DYAML_VERSION_{MAJOR,MINOR,PATCH}"=0" '-DYAML_VERSION_STRING="0"')
library yaml-0.1 yaml libyaml-*/{include/yaml.h,src/*.c}

flags=(-DHAVE_{SIGNAL_H,INTTYPES_H,STRINGS_H,STRSIGNAL,SIGLONGJMP,GCC_THREAD_LOCAL_STORAGE}
    -I "$work"/cmocka-*/include)
library cmocka cmocka cmocka-*/{include/cmocka.h,src/*.c}

rm -r "$work"
echo "$recipe" >"$prefix/built"

#!/usr/bin/env python3
"""seeds.py PROFMERGE: writes the good-* profiles of testdata/fuzz/sample_*."""

import subprocess
import sys

import samples

CORPUS = samples.DATA.parent / "fuzz"


def save(form: str, name: str, content: bytes) -> None:
    (CORPUS / f"sample_{form}").mkdir(exist_ok=True)
    samples.save(CORPUS / f"sample_{form}/good-{name}", content)


def convert(profile: bytes, *options: str) -> bytes:
    command = [sys.argv[1], "merge", *options, "-"]
    return subprocess.run(command, input=profile, capture_output=True, check=True).stdout


def main() -> None:
    texts = {path.stem: path.read_bytes() for path in samples.DATA.glob("*.prof")}
    for name, text in texts.items():
        save("text", name, text)
        save("extbinary", name, convert(text, "--extbinary-write-vtable-type-prof"))
    inlined = texts["inlined"]
    hashed = convert(inlined, "--use-md5", "--profile-isfs")
    save("text", "hashed", convert(hashed, "--text", "--split-layout"))
    save("text", "conflict", texts["probes"] + texts["probes"].replace(b"4294967295", b"7"))
    save("binary", "inlined", convert(inlined, "--binary"))
    save("extbinary", "hashed", hashed)
    save("extbinary", "compressed", convert(texts["probes"], "--compress-all-sections"))
    symbols = f"--prof-sym-list={samples.DATA / 'symbols.txt'}"
    save("extbinary", "split", convert(inlined, "--split-layout", symbols))
    functions = list(samples.random_profile(5, 2).items())
    save("gcc", "alias", samples.to_gcov(functions + functions[:1]))


if __name__ == "__main__":
    main()

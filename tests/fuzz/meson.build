fs = import('fs')

# Every NAME_fuzzer.c is a target, and testdata/fuzz/NAME is its corpus. run.sh builds them with
# libFuzzer. Any other build replays the corpora as tests.
is_fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')
fuzz_support = static_library('fuzz_support', 'profile.c', is_fuzzing ? [] : 'replay.c',
                              dependencies: trial)

fuzzers = run_command('find', meson.current_source_dir(), '-name', '*_fuzzer.c', check: true)
foreach path : fuzzers.stdout().strip().split('\n')
  name = fs.stem(path)
  fuzzer = executable(name, fs.name(path), dependencies: [commands, trial],
                      link_with: fuzz_support, link_args: is_fuzzing ? '-fsanitize=fuzzer' : [])
  if not is_fuzzing
    test(name, fuzzer, args: testdata / 'fuzz' / name.replace('_fuzzer', ''), suite: 'fuzz',
         env: test_environment, timeout: 300)
  endif
endforeach

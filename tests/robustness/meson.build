trial = declare_dependency(
  link_with: static_library('trial', 'trial.c', dependencies: core),
  include_directories: include_directories('.'),
  dependencies: core,
)

# These take every Nth byte. `./dev test --all` takes them all, under sanitizers.
is_slow = is_sanitized or meson.is_cross_build()
damage = executable('test_damage', 'damage_test.c', dependencies: trial)
foreach name, arguments : {
  'damage-generated': [is_slow ? '7' : '1', 'fuzz/raw/good-*', 'fuzz/indexed/good-*',
                       'fuzz/text/good-*', 'fuzz/compressed/good-*'],
  'damage-compiled': [is_slow ? '251' : '31', 'clang*/run1.*', 'indexed*/run1.*',
                      'rust*/run1.*'],
}
  test(name, damage, args: arguments, suite: 'damage', env: test_environment, timeout: 900)
endforeach

faulty = []
if get_option('b_sanitize') != 'thread' and (is_glibc or is_static)
  calls = ['close', 'fsync', 'linkat', 'pthread_create', 'regcomp', 'rename', 'write']
  # Another C library has no second name for its allocator, but a static link can wrap even the
  # library's own calls of it.
  calls += is_glibc ? ['open64', 'pread64'] : ['open', 'pread', 'malloc', 'calloc', 'realloc']
  link_args = is_glibc ? [] : ['-static']
  foreach call : calls
    link_args += '-Wl,--wrap=' + call
  endforeach
  faulty = executable('profmerge-faulty', 'faults.c', objects: profmerge.extract_objects('main.c'),
                      dependencies: commands, link_args: link_args,
                      c_args: is_sanitized ? '-DUNDER_ADDRESS_SANITIZER' : [])
endif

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

# It needs the names under which glibc keeps its allocator.
faulty = []
if cc.has_function('__libc_malloc') and get_option('b_sanitize') != 'thread'
  wrapped = []
  foreach call : ['close', 'fsync', 'linkat', 'open64', 'pread64', 'pthread_create', 'regcomp',
                  'rename', 'write']
    wrapped += '-Wl,--wrap=' + call
  endforeach
  faulty = executable('profmerge-faulty', 'faults.c', objects: profmerge.extract_objects('main.c'),
                      dependencies: commands, link_args: wrapped,
                      c_args: is_sanitized ? '-DUNDER_ADDRESS_SANITIZER' : [])
endif

cmocka = dependency('cmocka', required: false, disabler: true)
pytest = find_program('pytest-3', 'pytest', required: false, disabler: true)

testdata = meson.project_source_root() / 'testdata'
is_sanitized = get_option('b_sanitize') != 'none'
is_glibc = cc.has_function('__libc_malloc')

test_environment = environment({
  'PROFMERGE': profmerge.full_path(),
  'PROFMERGE_BUILD': meson.project_build_root(),
  'PROFMERGE_TESTDATA': testdata,
  'PROFMERGE_SANITIZED': is_sanitized ? '1' : '',
  'PROFMERGE_HOST': host,
  'PROFMERGE_OTHER_LIBC': is_glibc ? '' : '1',
  'PROFMERGE_CC': ' '.join(cc.cmd_array()),
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'PYTHONDONTWRITEBYTECODE': '1',
})

subdir('unit')
subdir('robustness')
subdir('fuzz')
subdir('bench')

# Each of these is a folder of pytest files. `ship` runs alone: it installs this build, and that may
# link programs anew while other tests start them.
foreach suite : ['cli', 'pipelines', 'analysis', 'sample', 'robustness', 'ship']
  test(suite, pytest, args: ['-q', meson.current_source_dir() / suite], suite: suite,
       env: test_environment, depends: [profmerge, faulty], timeout: 900,
       is_parallel: suite != 'ship')
endforeach

# The ordinary build makes two sanitized ones inside itself, and runs their quick tests.
if get_option('b_sanitize') == 'thread'
  test('threads', pytest, args: ['-q', files('robustness/test_threads.py')], suite: 'threads',
       env: test_environment, depends: profmerge, timeout: 900)
elif not is_sanitized and not meson.is_cross_build()
  foreach sanitizer : ['address', 'thread']
    test(sanitizer, find_program('sanitize.sh'),
         args: [sanitizer, meson.project_build_root() / sanitizer], suite: 'sanitizers',
         priority: 1, timeout: 1800)
  endforeach
endif

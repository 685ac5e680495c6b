cmocka = dependency('cmocka', required: false, disabler: true)
pytest = find_program('pytest-3', 'pytest', required: false, disabler: true)

test_environment = environment({
  'PROFMERGE': profmerge.full_path(),
  'PROFMERGE_BUILD': meson.project_build_root(),
  'PROFMERGE_TESTDATA': meson.project_source_root() / 'testdata',
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'PYTHONDONTWRITEBYTECODE': '1',
})

subdir('unit')

# Each of these is a folder of pytest files.
foreach suite : ['cli', 'pipelines', 'analysis', 'sample', 'robustness', 'ship']
  if import('fs').is_dir(suite)
    test(suite, pytest, args: ['-q', meson.current_source_dir() / suite], suite: suite,
         env: test_environment, depends: profmerge, timeout: 900)
  endif
endforeach

project(
  'profmerge',
  'c',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c17', 'buildtype=release', 'warning_level=2', 'default_library=both'],
)

cc = meson.get_compiler('c')

add_project_arguments(
  # Only lib/os asks for more.
  '-D_XOPEN_SOURCE=700',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    # Floating-point results must be the same on every processor.
    '-ffp-contract=off',
  ),
  language: 'c',
)

# It holds the link named llvm-profdata.
tool_directory = get_option('libexecdir') / 'profmerge'

subdir('lib')
subdir('cmd')
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
  subdir('tests/api')
endif

core_dependencies = [
  dependency('threads'),
  dependency('zlib'),
  dependency('libdeflate'),
  dependency('libmd'),
  # Inlined from its header.
  dependency('libxxhash').partial_dependency(compile_args: true, includes: true),
]

# Each directory adds its sources and any dependencies of its own.
core_sources = []
subdir('os')
subdir('base')
subdir('io')
subdir('profile')
subdir('object')
subdir('formats')
subdir('merge')
subdir('inputs')
subdir('update')
subdir('analysis')

# What compiling needs, apart from what linking needs: the program may take static libraries where
# libprofmerge takes shared ones.
core_headers = []
foreach dependency : core_dependencies
  core_headers += dependency.partial_dependency(compile_args: true, includes: true)
endforeach

core_includes = include_directories('.')
core_library = static_library(
  'core',
  core_sources,
  include_directories: core_includes,
  dependencies: core_headers,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core = declare_dependency(
  link_with: core_library,
  include_directories: core_includes,
  dependencies: core_dependencies,
)

subdir('api')

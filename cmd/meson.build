command_sources = files(
  'check.c',
  'command_line.c',
  'commands.c',
  'diff.c',
  'failure_policy.c',
  'families.c',
  'help.c',
  'input_reading.c',
  'merge.c',
  'merge_stats.c',
  'overlap.c',
  'report.c',
  'show.c',
  'supplement.c',
  'update.c',
)

subdir('ui')
subdir('options')
subdir('family')
subdir('instr')
subdir('sample')

configure_file(
  output: 'version.h',
  configuration: {'PROFMERGE_VERSION': '"@0@"'.format(meson.project_version())},
)

# Everything but main(), so that tests can link it too.
command_includes = include_directories('.')
yaml = dependency('yaml-0.1')
command_library = static_library(
  'commands',
  command_sources,
  include_directories: [command_includes, core_includes],
  dependencies: [core_headers, yaml.partial_dependency(compile_args: true, includes: true)],
  pic: true,
)
commands = declare_dependency(
  link_with: command_library,
  include_directories: command_includes,
  dependencies: [core, yaml],
)

program_dependencies = core_dependencies + yaml
subdir('install/static')

profmerge = executable(
  'profmerge',
  'main.c',
  include_directories: core_includes,
  link_with: [command_library, core_library],
  dependencies: program_dependencies,
  install: true,
)

subdir('install')

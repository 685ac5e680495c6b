command_sources = files(
  'arguments.c',
  'check.c',
  'commands.c',
  'diff.c',
  'document.c',
  'heap.c',
  'help.c',
  'idle_options.c',
  'intake.c',
  'llvm_release.c',
  'merge.c',
  'merge_idle.c',
  'merge_stats.c',
  'messages.c',
  'options.c',
  'order.c',
  'outline_load.c',
  'overlap.c',
  'overlap_instr.c',
  'print.c',
  'profile_keys.c',
  'progress.c',
  'ranking.c',
  'report.c',
  'show.c',
  'show_chart.c',
  'show_debug_info.c',
  'show_document.c',
  'show_idle.c',
  'show_instr.c',
  'show_selection.c',
  'show_values.c',
  'terminal.c',
  'update.c',
  'verdict.c',
)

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

command_sources = files(
  'arguments.c',
  'check.c',
  'commands.c',
  'diff.c',
  'document.c',
  'help.c',
  'intake.c',
  'llvm_release.c',
  'merge.c',
  'merge_stats.c',
  'messages.c',
  'options.c',
  'order.c',
  'outline_load.c',
  'overlap.c',
  'overlap_instr.c',
  'print.c',
  'progress.c',
  'ranking.c',
  'report.c',
  'show.c',
  'show_chart.c',
  'show_debug_info.c',
  'show_document.c',
  'show_instr.c',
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
command_dependencies = [core, dependency('yaml-0.1')]
commands = declare_dependency(
  link_with: static_library(
    'commands',
    command_sources,
    include_directories: command_includes,
    dependencies: command_dependencies,
  ),
  include_directories: command_includes,
  dependencies: command_dependencies,
)

profmerge = executable('profmerge', 'main.c', dependencies: commands, install: true)

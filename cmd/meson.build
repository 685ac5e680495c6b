command_sources = files(
  'arguments.c',
  'commands.c',
  'document.c',
  'help.c',
  'input_options.c',
  'llvm_release.c',
  'merge.c',
  'merge_messages.c',
  'messages.c',
  'options.c',
  'order.c',
  'overlap.c',
  'overlap_instr.c',
  'print.c',
  'ranking.c',
  'show.c',
  'show_debug_info.c',
  'show_instr.c',
  'show_values.c',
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

command_sources += files(
  'columns.c',
  'commands.c',
  'loaded.c',
  'merge.c',
  'overlap.c',
  'show.c',
  'show_functions.c',
  'show_sections.c',
  'show_summary.c',
)

command_sources += files(
  'loaded.c',
  'merge_options.c',
  'overlap_sample.c',
  'show_functions.c',
  'show_sample.c',
  'show_sections.c',
  'show_summary.c',
)

command_sources += files(
  'merge_options.c',
  'overlap_sample.c',
  'show_sample.c',
)

core_sources += files(
  'build_ids.c',
  'diagnostics.c',
  'foreign.c',
  'format.c',
  'histogram.c',
  'name_filter.c',
  'name_hash.c',
  'remapping.c',
)

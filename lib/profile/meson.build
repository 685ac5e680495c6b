core_sources += files(
  'diagnostics.c',
  'foreign.c',
  'format.c',
  'histogram.c',
  'merge_request.c',
  'name_filter.c',
  'name_hash.c',
  'profile_file.c',
  'remapping.c',
)

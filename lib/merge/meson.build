core_sources += files(
  'merger.c',
  'readahead.c',
  'worker.c',
)

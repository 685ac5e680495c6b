core_sources += files(
  'diff.c',
  'load_totals.c',
  'supplement.c',
)

core_sources += files(
  'arena.c',
  'buffer.c',
  'error.c',
  'escape.c',
  'memory.c',
  'name_sort.c',
  'numbers.c',
  'pool.c',
  'strset.c',
  'table.c',
)

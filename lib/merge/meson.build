core_sources += files(
  'input_list.c',
  'input_walk.c',
  'instr_family.c',
  'merger.c',
  'sample_family.c',
  'worker.c',
)

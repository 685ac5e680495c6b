core_sources += files(
  'claims.c',
  'input_list.c',
  'input_manifest.c',
  'input_walk.c',
  'instr_family.c',
  'journal.c',
  'manifest.c',
  'merger.c',
  'output_lock.c',
  'readahead.c',
  'receipts.c',
  'recovery.c',
  'sample_family.c',
  'shares.c',
  'worker.c',
)

core_dependencies += dependency('yaml-0.1')

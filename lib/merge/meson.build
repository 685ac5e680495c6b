core_sources += files(
  'eligibility.c',
  'idleness.c',
  'input_list.c',
  'input_manifest.c',
  'input_walk.c',
  'instr_family.c',
  'journal.c',
  'manifest.c',
  'marks.c',
  'merger.c',
  'output_lock.c',
  'readahead.c',
  'receipts.c',
  'recovery.c',
  'round.c',
  'sample_family.c',
  'shares.c',
  'worker.c',
)

core_dependencies += dependency('yaml-0.1')

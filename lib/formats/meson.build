core_sources += files(
  'families.c',
)

subdir('instr')
subdir('sample')

core_sources += files(
  'eligibility.c',
  'finished_commands.c',
  'idleness.c',
  'journal.c',
  'output_lock.c',
  'recovery.c',
  'round.c',
)

command_sources += files(
  'cutoffs.c',
  'document.c',
  'messages.c',
  'print.c',
  'profile_keys.c',
  'progress.c',
  'ranking.c',
  'terminal.c',
)

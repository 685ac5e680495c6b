command_sources += files(
  'document.c',
  'messages.c',
  'print.c',
  'profile_keys.c',
  'progress.c',
  'ranking.c',
  'terminal.c',
)

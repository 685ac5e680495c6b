command_sources += files(
  'arguments.c',
  'idle.c',
  'llvm_release.c',
  'parser.c',
)

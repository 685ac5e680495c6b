core_sources += files(
  'companions.c',
  'line_window.c',
  'lines.c',
  'output.c',
  'output_pieces.c',
  'paths.c',
  'source.c',
  'sync.c',
  'targets.c',
  'unpack.c',
  'whole_file.c',
  'zlib_block.c',
)

core_dependencies += dependency('libzstd')

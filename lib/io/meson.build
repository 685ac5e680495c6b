core_sources += files(
  'line_window.c',
  'lines.c',
  'output.c',
  'output_pieces.c',
  'paths.c',
  'source.c',
  'unpack.c',
  'zlib_block.c',
)

core_dependencies += dependency('libzstd')

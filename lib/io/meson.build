core_sources += files(
  'lines.c',
  'output.c',
  'output_pieces.c',
  'paths.c',
  'source.c',
  'unpack.c',
  'zlib_block.c',
)

core_dependencies += dependency('libzstd')

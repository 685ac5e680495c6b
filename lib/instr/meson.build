core_sources += files(
  'binary_ids.c',
  'catalog.c',
  'chain_order.c',
  'common_sums.c',
  'conflicts.c',
  'context.c',
  'correlator.c',
  'digests.c',
  'indexed_reader.c',
  'indexed_stretch.c',
  'indexed_writer.c',
  'kinds.c',
  'name_blocks.c',
  'profile.c',
  'profile_edits.c',
  'profile_outline.c',
  'raw_addresses.c',
  'raw_counters.c',
  'raw_format.c',
  'raw_layout.c',
  'raw_match.c',
  'raw_reader.c',
  'raw_repeats.c',
  'reader.c',
  'selection.c',
  'site_order.c',
  'stage.c',
  'sums.c',
  'symbols.c',
  'text_reader.c',
  'text_writer.c',
  'traces.c',
  'value_blob.c',
  'versions.c',
  'wild_counters.c',
)

libelf = dependency('libelf', required: get_option('correlation'))
libdw = dependency('libdw', required: get_option('correlation'))
if libelf.found() and libdw.found()
  core_sources += files('binary_dwarf.c', 'binary_elf.c')
  core_dependencies += [libelf, libdw]
else
  core_sources += files('binary_unsupported.c')
endif

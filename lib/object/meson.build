core_sources += files('correlator.c', 'load.c')

libelf = dependency('libelf', required: get_option('correlation'))
libdw = dependency('libdw', required: get_option('correlation'))
if libelf.found() and libdw.found()
  core_sources += files('dwarf_probes.c', 'elf.c')
  core_dependencies += [libelf, libdw]
else
  core_sources += files('unsupported.c')
endif

core_sources += files(
  'home.c',
  'list.c',
  'list_manifest.c',
  'manifest.c',
  'marks.c',
  'shares.c',
  'spares.c',
  'walk.c',
)

core_dependencies += dependency('yaml-0.1')

command_sources += files(
  'chart.c',
)

command_sources += files(
  'commands.c',
  'merge.c',
  'order.c',
  'overlap.c',
  'show.c',
  'show_debug_info.c',
  'show_document.c',
  'show_idle.c',
  'show_selection.c',
  'show_text.c',
  'show_values.c',
)

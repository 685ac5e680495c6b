command_sources += files(
  'order.c',
  'overlap.c',
  'show_debug_info.c',
  'show_document.c',
  'show_idle.c',
  'show_selection.c',
  'show_text.c',
  'show_values.c',
)

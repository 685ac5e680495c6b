core_sources += files('linux/processors.c')

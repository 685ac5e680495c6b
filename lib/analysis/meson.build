core_sources += files('baseline.c', 'overlap.c')

core_sources += files('baseline.c', 'order.c', 'overlap.c', 'partition.c', 'use_graph.c')

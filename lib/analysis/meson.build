core_sources += files('order.c', 'outline.c', 'overlap.c', 'partition.c', 'use_graph.c')

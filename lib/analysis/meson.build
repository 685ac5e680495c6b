core_sources += files('ledger.c', 'order.c', 'overlap.c', 'partition.c', 'use_graph.c')

core_sources += files('diff.c', 'ledger.c', 'order.c', 'overlap.c', 'partition.c', 'use_graph.c')

subdir('instr')
subdir('sample')

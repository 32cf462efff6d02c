test('unit', executable('unit', 'unit.c', dependencies: [
  parts['analysis'], parts['import'], parts['toolchain'], parts['toolchain/expand'],
]))

foreach name : ['name_hash', 'name_sort', 'readers']
  test(name, executable('test_' + name, name + '_test.c', dependencies: [core, cmocka]),
       suite: 'unit', env: test_environment, timeout: 300)
endforeach

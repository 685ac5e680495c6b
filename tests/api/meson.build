api_support = files('support.c')

foreach name : ['merger', 'race', 'reader']
  test('api_' + name,
       executable('test_' + name, name + '_test.c', api_support,
                  dependencies: [public_dependencies[usual_kind], dependency('threads'), cmocka]),
       suite: 'unit', env: test_environment, timeout: 300)
endforeach

# The linker can redirect only the calls of objects that it links itself.
if 'static' in public_dependencies
  test('api_no_memory',
       executable('test_no_memory', 'no_memory_test.c', api_support,
                  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup',
                  dependencies: [public_dependencies['static'], cmocka]),
       suite: 'unit', env: test_environment, timeout: 300)
endif

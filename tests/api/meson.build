api_support = static_library('api_support', 'support.c', include_directories: public_includes,
                             dependencies: cmocka)
api_users = [public_dependencies[usual_kind], dependency('threads'), cmocka]

executable('library-bench', 'library_bench.c', link_with: api_support, dependencies: api_users)

foreach name : ['merger', 'race', 'reader']
  test('api_' + name,
       executable('test_' + name, name + '_test.c', link_with: api_support, dependencies: api_users),
       suite: 'unit', env: test_environment, timeout: 300)
endforeach

# The linker can redirect only the calls of objects that it links itself.
if 'static' in public_dependencies
  test('api_no_memory',
       executable('test_no_memory', 'no_memory_test.c', link_with: api_support,
                  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup',
                  dependencies: [public_dependencies['static'], cmocka]),
       suite: 'unit', env: test_environment, timeout: 300)
endif

core_sources += files(
  'posix/advice.c',
  'posix/directories.c',
  'posix/file_info.c',
  'posix/files.c',
  'posix/glob.c',
  'posix/paths.c',
  'posix/permissions.c',
  'posix/process.c',
  'posix/program.c',
  'posix/regex.c',
  'posix/terminal.c',
  'posix/threads.c',
)

host = get_option('host')
if host == 'auto'
  host = host_machine.system() == 'linux' ? 'linux' : 'posix'
endif
assert(host != 'linux' or host_machine.system() == 'linux', '-Dhost=linux needs Linux')
summary('host', host)

foreach job : ['attributes', 'file_use', 'lock', 'mappings', 'memory', 'nameless', 'processors',
               'random', 'real_path', 'rename', 'search', 'threads']
  core_sources += files((host == 'linux' ? 'linux' : 'plain') / job + '.c')
endforeach

foreach job, needs : {
  'heap': ['malloc.h', 'M_ARENA_MAX'],
  'rwlock': ['pthread.h', 'pthread_rwlockattr_setkind_np'],
}
  is_there = host == 'linux' and cc.has_header_symbol(needs[0], needs[1], args: '-D_GNU_SOURCE')
  core_sources += files((is_there ? 'glibc' : 'plain') / job + '.c')
endforeach

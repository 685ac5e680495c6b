public_includes = include_directories('../include')
api_objects = static_library(
  'api',
  files('call_gate.c', 'current_merge.c', 'merger.c', 'reader.c', 'settings.c', 'status.c',
        'version.c'),
  c_args: '-DPROFMERGE_RELEASE="@0@"'.format(meson.project_version()),
  include_directories: [core_includes, public_includes],
  dependencies: core_headers,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# By 'shared' or 'static'.
public_libraries = {}

if get_option('default_library') != 'static'
  public_libraries += {'shared': shared_library(
    'profmerge',
    link_whole: api_objects,
    link_with: core_library,
    dependencies: core_dependencies,
    link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    link_depends: 'exports.map',
    # Clang leaves a sanitizer's symbols for the program to define.
    override_options: ['b_lundef=false'],
    # The first number changes only when programs built against an older header would break.
    version: '0.1.0',
    install: true,
  )}
endif

# An archive cannot hide what its members share, and names like `buffer_free` would clash with a
# program's own. So it gets one member: everything linked together, with the rest made local.
if get_option('default_library') != 'shared'
  compiler = [cc.cmd_array(), get_option('c_args')]
  # A machine file's choice wins, and then the compiler's, which is right for a cross build too.
  objcopy = find_program(
    run_command(compiler, '-print-prog-name=objcopy', check: true).stdout().strip(),
    'objcopy',
    'llvm-objcopy',
  )
  linked = custom_target(
    input: [api_objects, core_library],
    output: 'linked.o',
    command: [
      compiler, '-r', '-nostdlib', '-o', '@OUTPUT@',
      '-Wl,--whole-archive', '@INPUT0@', '-Wl,--no-whole-archive', '@INPUT1@',
      get_option('b_lto') ? '-flto' : [],
      # GCC would leave link-time optimisation for later, and Clang would add run-time libraries.
      cc.get_id() == 'gcc' ? '-flinker-output=nolto-rel' : '-fno-sanitize=all',
    ],
  )
  # The final link drops a section group that it has seen before, and with it our local symbols.
  localised = custom_target(
    input: linked,
    output: 'profmerge.o',
    command: [objcopy, '--wildcard', '--keep-global-symbol=profmerge_*',
              '--remove-section=.group', '@INPUT@', '@OUTPUT@'],
  )
  public_libraries += {'static': static_library('profmerge', localised, install: true)}
endif

public_dependencies = {}
foreach kind, library : public_libraries
  public_dependencies += {kind: declare_dependency(
    link_with: library,
    include_directories: public_includes,
    dependencies: kind == 'static' ? core_dependencies : [],
  )}
endforeach
usual_kind = 'shared' in public_libraries ? 'shared' : 'static'
meson.override_dependency('profmerge', public_dependencies[usual_kind])

install_headers('../include/profmerge.h')
import('pkgconfig').generate(
  name: 'profmerge',
  description: 'Reads and merges the profiles of LLVM compilers',
  libraries: ['-L${libdir}', '-lprofmerge', usual_kind == 'static' ? core_dependencies : []],
  libraries_private: core_dependencies,
  variables: {'tooldir': '${prefix}' / tool_directory},
)

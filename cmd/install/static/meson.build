# If a static program is wanted and can be linked, puts archives in `program_dependencies`.
static_program = get_option('static_program').require(
  get_option('b_sanitize') == 'none',
  error_message: 'sanitizers need a dynamically linked program',
)
is_static = false
if static_program.allowed()
  archives = []
  foreach shared : program_dependencies
    archives += (shared.type_name() == 'pkgconfig' ? dependency(shared.name(), static: true)
                                                   : shared)
  endforeach
  # The first keeps address randomisation, but not every processor's C library supports it.
  foreach way : [['-fPIE', '-static-pie'], ['-static']]
    if cc.links('int main(void) { return 0; }', args: way, dependencies: archives, name: way[-1])
      program_dependencies = archives + declare_dependency(compile_args: '-fPIE', link_args: way)
      is_static = true
      break
    endif
  endforeach
endif
static_program.require(is_static, error_message: 'the static library of a dependency is missing')
summary('static program', is_static, bool_yn: true)

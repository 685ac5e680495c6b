fs = import('fs')

# Relative where it can be, so that the installed tree can move.
link_target = get_option('prefix') / get_option('bindir') / 'profmerge'
if not fs.is_absolute(tool_directory) and not fs.is_absolute(get_option('bindir'))
  link_target = get_option('bindir') / 'profmerge'
  foreach folder : tool_directory.split('/')
    link_target = '..' / link_target
  endforeach
endif
install_symlink('llvm-profdata', pointing_to: link_target, install_dir: tool_directory)

if meson.can_run_host_binaries()
  meson.override_find_program('profmerge', profmerge)
endif

# The manual and the completions are made from the program's --help. A cross build that cannot run
# its own program asks an installed one of the same release.
if meson.is_subproject()
  subdir_done()
elif meson.can_run_host_binaries()
  emulator = find_program('exe_wrapper', required: false)
  help_giver = emulator.found() ? [emulator, profmerge] : [profmerge]
else
  installed = find_program('profmerge', native: true, required: false,
                           version: '==' + meson.project_version())
  help_giver = installed.found() ? [installed] : []
endif
has_help = help_giver.length() > 0
no_help = 'a cross build needs an exe_wrapper, or the same release of profmerge on PATH'

generate = [find_program('generate.py', native: true)]
generator_parts = files('completions.py', 'help_text.py', 'manual.py')
no_bytecode = {'PYTHONDONTWRITEBYTECODE': '1'}

scdoc = find_program('scdoc', native: true,
                     required: get_option('man').require(has_help, error_message: no_help))
if scdoc.found()
  manual = custom_target(
    input: 'profmerge.1.scd.in',
    output: 'profmerge.1.scd',
    command: [generate, 'manual', '@INPUT@', help_giver],
    depend_files: generator_parts,
    env: no_bytecode,
    capture: true,
  )
  custom_target(input: manual, output: 'profmerge.1', command: scdoc, feed: true, capture: true,
                install: true, install_dir: get_option('mandir') / 'man1', install_tag: 'man')
endif

has_completions = get_option('completions').require(has_help, error_message: no_help).allowed()
if has_completions
  foreach shell, place : {'bash': ['bash-completion/completions', 'profmerge'],
                          'zsh': ['zsh/site-functions', '_profmerge']}
    custom_target(
      'completion-' + shell,
      input: 'completion.@0@.in'.format(shell),
      output: place[1],
      command: [generate, shell, '@INPUT@', help_giver],
      depend_files: generator_parts,
      env: no_bytecode,
      capture: true,
      install: true,
      install_dir: get_option('datadir') / place[0],
      install_tag: 'runtime',
    )
  endforeach
endif
summary({'manual page': scdoc.found(), 'completions': has_completions}, bool_yn: true)

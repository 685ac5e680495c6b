project('collatz', 'c', default_options: ['buildtype=release'])

collatz = executable('collatz', '../collatz.c')

foreach limit : ['1000', '30000']
  test('below-' + limit, collatz, args: limit, suite: 'training')
endforeach

project('sample', 'c', 'cpp', default_options: ['buildtype=release', 'werror=true'])
executable('app', 'main.cpp', 'limit.S', link_with: shared_library('collatz', 'collatz.c'))

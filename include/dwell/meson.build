# What compilers have to find before anything else of the same name, or in a folder given with -I.
folder = get_option('includedir') / 'dwell'
foreach file : ['dwell.F90', 'likwid.h', 'likwid-marker.h']
  fs.copyfile(file, install: true, install_dir: folder)
endforeach

gfortran = find_program('gfortran', required: false)
if gfortran.found()
  custom_target(
    input: 'dwell.F90',
    output: 'dwell.mod',
    command: [gfortran, '-fsyntax-only', '-J', '@OUTDIR@', '@INPUT@'],
    install: true,
    install_dir: folder,
  )
endif

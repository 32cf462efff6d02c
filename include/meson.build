# Copies, so that the dwell in the build tree finds them.
fs.copyfile('dwell.h', install: true, install_dir: get_option('includedir'))
subdir('dwell')

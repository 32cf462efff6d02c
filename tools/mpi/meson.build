# `dwell compile` builds these with the user's MPI; see runtime/mpi/wrapping.h.
foreach file : ['collectives.c', 'members.c', 'pairs.c', 'requests.c', 'requests.h', 'windows.c', 'wrapping.h']
  fs.copyfile('../../runtime/mpi' / file, install: true, install_dir: helper_dir / 'mpi')
endforeach
foreach file : ['dwell_exchange.h', 'dwell_recording.h']
  fs.copyfile('../../include' / file, install: true, install_dir: helper_dir / 'mpi')
endforeach

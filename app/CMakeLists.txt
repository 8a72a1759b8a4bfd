# The command line, reports and sweeps.

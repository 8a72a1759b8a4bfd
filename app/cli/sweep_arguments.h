#pragma once

// The options of `cimsim sweep`, and what they mean.

#include "app/cli/command.h"
#include "app/sweep/slurm.h"
#include "app/sweep/spec.h"
#include "app/sweep/sweep.h"

namespace cimsim {

std::vector<Option> sweep_options();

/// Of the sweep file and the options together.
SweepSpec read_sweep_spec(const Arguments& arguments);
WorkOptions read_work_options(const Arguments& arguments);
SlurmOptions read_slurm_options(const Arguments& arguments);

}  // namespace cimsim

#pragma once

#include "app/sweep/sweep.h"

namespace cimsim {

struct SlurmOptions {
  /// The words after `cimsim sweep` that describe the sweep to each job.
  std::vector<std::string> words;
  std::vector<std::string> sbatch_options;
  /// The cluster's array limit may lower it.
  Count shards = 100;
  /// Else each shard runs as many workers as Slurm gives it processors.
  bool jobs_given = false;
};

/// Submits a job array for the shards with unfinished points, and a merge that waits for it.
/// Returns what to tell the user, or nothing if every point is finished.
std::optional<std::string> submit_to_slurm(Sweep& sweep, const SlurmOptions& options);

}  // namespace cimsim

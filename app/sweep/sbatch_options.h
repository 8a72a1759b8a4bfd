#pragma once

#include <string>
#include <vector>

namespace cimsim {

/// What the user asks of sbatch, by options and by Slurm's variables, with the requests set apart
/// that cannot go to both the array and the merge as they stand.
struct SbatchRequest {
  std::vector<std::string> for_both;
  /// The value of --array, cut before its throttle: "0-9" and "%2".
  std::string indices;
  std::string throttle;
  /// As in "a,b"; empty for the local cluster.
  std::string clusters;
  bool waits = false;
};

/// Drops --quiet, with which sbatch would not tell the job's number.
SbatchRequest read_sbatch_request(const std::vector<std::string>& options);

/// The variables that `read_sbatch_request` has read, and those that change what squeue lists.
std::vector<std::string> slurm_variables_to_unset();

}  // namespace cimsim

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/run.h"
#include "mapper/search/replan.h"

namespace cimsim {

/// One change, and what the whole network did when it was simulated with it.
struct Remedy {
  std::string kind;
  std::string action;
  /// A mapping file with the change; empty if the workload has to change instead.
  std::string mapping;
  std::optional<Bytes> sram_size;
  Tally total;
  Price price;
  /// In the groups that now run the operators in question.
  Count spill_count = 0;
};

struct Advice {
  std::vector<Remedy> remedies;
  /// Why the group ends where it does.
  std::string seam;
};

/// The run as the start of plans that differ from it in one place.
Baseline baseline_of(const RunResult& result);

/// What decides where groups end under these options, as a clause.
std::string_view cutting_rule(const PlanOptions& options);

/// Simulates the network once for each remedy that applies to the group. `cut_by` is such a clause.
Advice advise(const RunResult& result, std::size_t group, std::string_view cut_by);

/// Of the groups that run any of these operators: their cycles, traffic and spills.
Tally tally_of(const RunResult& result, const std::vector<OpId>& ops);

}  // namespace cimsim

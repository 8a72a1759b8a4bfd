#pragma once

#include <optional>

#include "app/explain/pattern_baseline.h"
#include "app/explain/remedies.h"
#include "app/report/table.h"

namespace cimsim {

struct GroupExplanation {
  std::size_t group = 0;
  /// The same operators in a run without fusion.
  Tally unfused;
  /// Against a run with the ordinary fusion of `--fusion pattern`, if the chip can run that.
  std::optional<SameOperators> pattern;
  /// Only for the first few groups, since it takes simulations.
  std::optional<Advice> advice;
};

struct Explanation {
  RunResult result;
  std::vector<GroupExplanation> groups;
  /// What the DDR model delivers on one long read.
  double sustained_bytes_per_second = 0;
};

/// Explains these groups, and gives advice on the first `advised` of them.
Explanation explain(RunResult result, const std::vector<std::size_t>& groups, std::size_t advised);
/// Runs the network with what lies from one operator to the other as one group, and explains that.
Explanation explain_span(const RunInputs& inputs, OpId from, OpId to);

/// diagnosis, remedies and budget.
std::vector<Table> explanation_tables(const Explanation& explanation);
/// One group with nothing counted: its tables name every column.
Explanation blank_explanation();

/// The name under which `--out` saves a remedy's mapping; empty if it has none.
std::string mapping_file_name(std::size_t group, const Remedy& remedy);

}  // namespace cimsim

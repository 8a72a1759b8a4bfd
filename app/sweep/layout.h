#pragma once

#include "app/sweep/space.h"
#include "app/sweep/store.h"

namespace cimsim {

/// The columns of sweep.csv: the summary's, one for each varied key that it lacks, and the
/// verdicts.
class SweepLayout {
 public:
  explicit SweepLayout(const Space& space);

  const Space& space() const { return space_; }
  /// A value of each column's type, without the verdicts.
  const Row& sample() const { return sample_; }
  std::vector<Column> columns() const;
  /// For each axis, the column that shows it.
  const std::vector<std::string>& varied_columns() const { return varied_columns_; }

  /// Without the verdicts.
  std::vector<Value> values(Count point, const Record& record) const;

 private:
  const Space& space_;
  Row sample_;
  std::vector<std::size_t> shown_axes_;
  std::vector<std::string> varied_columns_;
};

/// The last columns of sweep.csv.
Row verdict_cells(Count point, const std::string& message, bool feasible, bool pareto);

}  // namespace cimsim

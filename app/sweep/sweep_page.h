#pragma once

#include <set>

#include "app/sweep/questions.h"
#include "app/sweep/sweep.h"
#include "common/json.h"

namespace cimsim {

/// Writes sweep.html row by row.
class SweepPage {
 public:
  SweepPage(std::ostream& out, Sweep& sweep, const SweepLayout& layout, const Questions& questions,
            const Answers& answers);

  void add(Count point, const std::vector<Value>& row);
  void finish();

 private:
  void note_base_chip(Count point, const std::vector<Value>& row);

  std::ostream& out_;
  Sweep& sweep_;
  const Questions& questions_;
  std::size_t status_column_ = 0;
  /// Those of the chip's name and of varied files.
  std::vector<std::size_t> naming_columns_;
  std::optional<Count> best_;
  std::optional<JsonItemWriter> rows_;
  /// For each requirement, among all points that ran.
  std::vector<Count> miss_counts_;
  std::set<std::string> chips_seen_;
  std::set<std::string> base_files_;
};

}  // namespace cimsim

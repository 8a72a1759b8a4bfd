#pragma once

#include "app/sweep/questions.h"
#include "common/json.h"

namespace cimsim {

/// Writes sweep.html row by row.
class SweepPage {
 public:
  SweepPage(std::ostream& out, const SweepLayout& layout, const Questions& questions,
            const Answers& answers, Count points);

  void add(Count point, const std::vector<Value>& row);
  void finish();

 private:
  std::ostream& out_;
  std::optional<JsonItemWriter> rows_;
  Count points_;
  std::optional<Count> best_;
};

}  // namespace cimsim

#pragma once

#include <string>

#include "app/report/table.h"
#include "driver/run.h"

namespace cimsim {

/// report.html, for one run or for several of the same network on the same chip.
class ReportPage {
 public:
  /// `tables` are the run's own.
  ReportPage& add(const RunResult& result, const std::vector<Table>& tables);
  /// `verdicts` is the table of `compare`.
  std::string html(const Table& verdicts = {}) const;

 private:
  std::string chip_;
  std::string runs_;
};

}  // namespace cimsim

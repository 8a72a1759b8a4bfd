#pragma once

#include <memory>
#include <string>

#include "app/report/table.h"
#include "common/json.h"
#include "driver/run.h"

namespace cimsim {

/// report.html, for one run or for several of the same network on the same chip.
class ReportPage {
 public:
  ReportPage();
  ReportPage(const ReportPage&) = delete;
  ReportPage& operator=(const ReportPage&) = delete;
  ~ReportPage();

  /// `tables` are the run's own. With those of `accuracy`, the page shows these first.
  ReportPage& add(const RunResult& result, const std::vector<Table>& tables);
  /// `verdicts` is the table of `compare`.
  std::string html(const Table& verdicts = {});

 private:
  std::unique_ptr<Json> data_;
};

}  // namespace cimsim

#include "app/explain/report_page.h"

#include <nlohmann/json.hpp>
#include <sstream>

#include "app/explain/diagnosis.h"
#include "app/report/page.h"
#include "app/report/run_tables.h"
#include "app/report/run_warnings.h"
#include "app/report/table_json.h"
#include "arch/cost/error_bands.h"
#include "driver/roofline.h"

namespace cimsim {
namespace {

Table with_diagnoses(Table groups, const RunResult& result) {
  for (const char* column : {"trap", "diagnosis", "excess_bytes"})
    groups.columns.push_back({column});
  for (std::size_t group = 0; group < groups.rows.size(); ++group) {
    const Diagnosis diagnosis = diagnose(result, group);
    groups.rows[group].emplace_back(std::string(name(diagnosis.trap)));
    groups.rows[group].emplace_back(diagnosis.sentence);
    groups.rows[group].emplace_back(excess_bytes(result.counters.groups[group].traffic).value());
  }
  return groups;
}

Table samples_table(const Counters& counters) {
  Table table{.columns = {{"read"}, {"written"}, {"sram"}}};
  for (const Sample& sample : counters.samples) {
    table.rows.push_back(
        {sample.ddr_read.value(), sample.ddr_written.value(), sample.sram_peak.value()});
  }
  return table;
}

Json chip_json(const RunInputs& inputs) {
  const Arch& arch = inputs.chip->arch();
  return {{"sram", arch.sram.size.value()},
          {"ddrPeak", arch.ddr.peak_bytes_per_second()},
          {"ddrLeft", arch.ddr.peak_bytes_per_second() * arch.ddr.share_left()},
          {"ridge", ridge_point(*inputs.graph, *inputs.chip)},
          {"basis", macro_cost_basis(*inputs.chip).sentence}};
}

}  // namespace

ReportPage::ReportPage() : data_(std::make_unique<Json>()) {}

ReportPage::~ReportPage() = default;

ReportPage& ReportPage::add(const RunResult& result, const std::vector<Table>& tables) {
  Json run{{"verdict", run_verdict(result)}, {"warnings", run_warnings(result)}};
  run["tables"]["samples"] = json_grid(samples_table(result.counters));
  for (const Table& table : tables) {
    run["tables"][table.name] =
        table.name == "groups" ? json_grid(with_diagnoses(table, result)) : json_grid(table);
  }
  (*data_)["chip"] = chip_json(result.inputs);
  (*data_)["runs"].push_back(std::move(run));
  return *this;
}

std::string ReportPage::html(const Table& verdicts) {
  (*data_)["verdicts"] = json_grid(verdicts);
  std::ostringstream out;
  begin_page(out, "report");
  out << json_text(*data_);
  end_page(out, "report",
           {"run_parts.js", "report_groups.js", "report_charts.js", "report_accuracy.js"});
  return std::move(out).str();
}

}  // namespace cimsim

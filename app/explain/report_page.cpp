#include "app/explain/report_page.h"

#include <fmt/core.h>

#include <sstream>

#include "app/explain/diagnosis.h"
#include "app/report/page.h"
#include "app/report/run_tables.h"
#include "app/report/run_warnings.h"
#include "arch/cost/provenance.h"
#include "driver/roofline.h"

namespace cimsim {
namespace {

std::string json_list(const std::vector<Value>& values) {
  std::string json = "[";
  for (const Value& value : values) json += (json.size() > 1 ? "," : "") + json_value(value);
  return json + "]";
}

/// The columns' names and then the rows, each as an array: far shorter than objects.
std::string json_grid(const Table& table) {
  std::vector<Value> names;
  names.reserve(table.columns.size());
  for (const Column& column : table.columns) names.emplace_back(column.name);
  std::string json = "[" + json_list(names);
  for (const std::vector<Value>& row : table.rows) json += ",\n" + json_list(row);
  return json + "]";
}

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

std::string chip_json(const RunInputs& inputs) {
  const Arch& arch = inputs.chip->arch();
  Row row;
  row.add("sram", arch.sram.size, "");
  row.add("ddrPeak", arch.ddr.peak_bytes_per_second(), "");
  row.add("ridge", ridge_point(*inputs.graph, *inputs.chip), "");
  row.add("basis", macro_cost_basis(*inputs.chip).sentence, "");
  return json_row(row.columns, row.values);
}

}  // namespace

ReportPage& ReportPage::add(const RunResult& result, const std::vector<Table>& tables) {
  const std::vector<std::string> warnings = run_warnings(result);
  chip_ = chip_json(result.inputs);
  runs_ +=
      fmt::format(R"({}{{"verdict":{},"warnings":{},"samples":{})", runs_.empty() ? "" : ",",
                  json_value(run_verdict(result)), json_list({warnings.begin(), warnings.end()}),
                  json_grid(samples_table(result.counters)));
  for (const Table& table : tables) {
    if (table.name == "groups") runs_ += R"(,"groups":)" + json_grid(with_diagnoses(table, result));
    if (table.name == "summary" || table.name == "energy") {
      runs_ += fmt::format(R"(,"{}":{})", table.name, json_grid(table));
    }
  }
  runs_ += '}';
  return *this;
}

std::string ReportPage::html(const Table& verdicts) const {
  std::ostringstream out;
  begin_page(out, "report");
  out << fmt::format(R"({{"chip":{},"verdicts":{},"runs":[{}]}})", chip_, json_grid(verdicts),
                     runs_);
  end_page(out, "report", {"report_wording.js", "report_charts.js"});
  return std::move(out).str();
}

}  // namespace cimsim

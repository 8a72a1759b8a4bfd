#include "app/report/column_reference.h"

#include "app/report/accuracy_tables.h"
#include "app/report/comparison.h"
#include "app/report/dram_table.h"
#include "app/report/generation_tables.h"
#include "app/report/input_tables.h"
#include "app/report/run_tables.h"
#include "app/report/scenario/scenario_tables.h"
#include "app/report/verification.h"

namespace cimsim {

Table column_reference(const std::vector<Table>& explain, const Table& sweep,
                       const std::vector<Table>& diff) {
  Table reference{"columns"};
  const auto describe = [&reference](const char* command, const std::vector<Table>& tables) {
    for (const Table& table : tables) {
      for (const Column& column : table.columns) {
        Row row;
        row.add("command", command, "");
        row.add("table", table.name, "");
        row.add("column", column.name, "");
        row.add("meaning", std::string(column.meaning), "");
        reference.add(std::move(row));
      }
    }
  };
  RunResult blank = blank_result();
  Table baselines;
  for (const Fusion fusion : {Fusion::none, Fusion::pattern}) {
    blank.inputs.options.planning.fusion = fusion;
    baselines.add(summary_row(blank));
  }
  describe("run", run_tables(blank));
  describe("compare", {verdict_table(baselines)});
  describe("explain", explain);
  describe("verify", {verification_table({}, blank)});
  describe("generate", generation_tables(blank_generation()));
  describe("accuracy", accuracy_tables(blank_accuracy()));
  describe("scenario", scenario_tables(blank_scenario_result()));
  describe("sweep", {sweep});
  describe("inspect --workload", workload_tables(blank.inputs));
  describe("inspect", chip_tables(blank.inputs));
  describe("diff", diff);
  describe("dram", {dram_table(*blank.inputs.chip, "", {}, {})});
  return reference;
}

}  // namespace cimsim

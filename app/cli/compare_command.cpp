#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "app/explain/report_page.h"
#include "app/report/comparison.h"
#include "app/report/run_tables.h"
#include "arch/cost/provenance.h"
#include "driver/deadline.h"
#include "mapper/mapping_file/reader.h"

namespace cimsim {
namespace {

// Latencies compare only if all modes are as warm, and have as many replicas.
PlanOptions common_ground(const RunInputs& inputs) {
  PlanOptions options = inputs.options.planning;
  if (const YamlNode* mapping = inputs.mapping_document())
    options = with_mapping(options, *mapping);
  if (options.replicas == kBestReplicas) {
    options.replicas = blank_result(inputs).plan.assignment.replicas;
  }
  return options;
}

std::vector<PlanOptions> candidates(const PlanOptions& given) {
  std::vector<PlanOptions> all;
  for (std::size_t mode = 0; mode < kFusionNames.size(); ++mode) {
    all.push_back(given);
    all.back().fusion = static_cast<Fusion>(mode);
    all.back().mapping.reset();
  }
  if (given.mapping) all.push_back(given);
  return all;
}

void append(std::vector<Table>& tables, std::vector<Table> more) {
  if (tables.empty()) {
    tables = std::move(more);
    return;
  }
  for (std::size_t i = 0; i < tables.size(); ++i) {
    std::ranges::move(more[i].rows, std::back_inserter(tables[i].rows));
  }
}

int compare(const Arguments& arguments) {
  RunInputs inputs = load_inputs(read_run_options(arguments));
  refuse_throughput(inputs.options, "compare");
  Output output(arguments, run_table_names({"verdict"}), inputs.files);
  check_arch_file(output, inputs.chip->arch());
  tell("note", inputs.notes());
  tell("warning", chip_warnings(*inputs.chip));
  std::vector<Table> tables;
  ReportPage page;
  for (const PlanOptions& planning : candidates(common_ground(inputs))) {
    inputs.options.planning = planning;
    const RunResult result = run(inputs);
    if (!meets_deadline(inputs, result.counters.total.cycles))
      tell("warning", {"fusion " + fusion_name(planning) + " misses the deadline"});
    std::vector<Table> own = run_tables(result);
    if (output.has_folder()) page.add(result, own);
    append(tables, std::move(own));
    if (fusion_name(planning) == "auto") add_replay_files(output, result);
  }
  tables.push_back(verdict_table(tables.front()));
  if (output.has_folder()) output.add_file("report.html", page.html(tables.back()));
  output.deliver(tables, comparison_headline(tables.front(), tables.back()));
  return 0;
}

}  // namespace

Subcommand compare_command() {
  std::vector<Option> options = run_options() + output_options(run_table_names({"verdict"}));
  std::erase_if(options, [](const Option& option) { return option.name == "--fusion"; });
  return {"compare", "Run every fusion mode, and judge each against none and pattern",
          "cimsim compare --workload resnet50.yaml", options, compare};
}

}  // namespace cimsim

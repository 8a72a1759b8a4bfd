#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "app/explain/report_page.h"
#include "app/report/headline.h"
#include "app/report/run_tables.h"
#include "app/report/run_warnings.h"

namespace cimsim {
namespace {

void tell_usage(std::string_view step, const HostUsage& cost) {
  tell("timing", {fmt::format("{} {:.4f} s, {:.1f} MiB", step, cost.time.value(),
                              cost.peak_memory.real() / (1 << 20))});
}

int run_once(const Arguments& arguments) {
  const RunInputs inputs = load_inputs(read_run_options(arguments));
  const HostUsage reading = host_usage_since({});
  Output output(arguments, run_table_names(), inputs.files);
  check_arch_file(output, inputs.chip->arch());
  tell("note", inputs.notes());
  const RunResult result = run(inputs, open_traces(arguments, output));
  tell("warning", run_warnings(result));
  if (arguments.has("--timings")) {
    tell_usage("read", reading);
    tell_usage("plan", result.planning);
    tell_usage("simulate", result.simulating);
  }
  const std::vector<Table> tables = run_tables(result);
  add_replay_files(output, result);
  if (output.has_folder()) output.add_file("report.html", ReportPage().add(result, tables).html());
  output.deliver(tables, run_headline(tables[0], tables[1], tables.back(), *inputs.chip));
  return 0;
}

}  // namespace

Subcommand run_command() {
  const std::vector<Option> own = {
      {"--timings", "", "Print each step's host time and peak memory"}};
  return {"run", "Map, simulate and report (the default command)",
          "cimsim --workload resnet50.yaml --set sram.size=512KiB --out results",
          run_options() + output_options(run_table_names()) + trace_options() + own, run_once};
}

}  // namespace cimsim

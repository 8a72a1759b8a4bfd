#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "app/report/headline.h"
#include "app/report/progress.h"
#include "app/report/run_tables.h"
#include "app/report/run_warnings.h"
#include "app/report/terminal.h"
#include "app/report/verification.h"

namespace cimsim {
namespace {

Verification execute(const RunResult& result, VerifyOptions options) {
  Progress progress;
  options.progress = [&progress](std::string_view phase, double done) {
    progress.show(phase, done);
  };
  options.warm = result.plan.assignment.warm;
  const Chip& chip = *result.inputs.chip;
  const auto program = lower(*result.network, {}, result.inputs.options.max_commands);
  Verification verification = verify(*result.storage, chip.arch(), *program, options);
  // Like the report's bytes, these are for one batch.
  verification.ddr_read = verification.ddr_read / result.network->replicas();
  verification.ddr_written = verification.ddr_written / result.network->replicas();
  return verification;
}

std::string verified_text(const Table& summary, const Verification& verification) {
  return fmt::format(
      "{}\nVerified: fusion {} computes the network.\n"
      "  Commands  {} executed on numbers, in a random legal order\n"
      "  Outputs   {} values match the interpreter's; worst relative error {:.1e}\n"
      "  DDR       {} read and {} written, exactly as the simulator counted\n",
      title(summary), summary.text(0, "fusion"), verification.commands,
      verification.compared_values, verification.worst_error,
      with_prefix(verification.ddr_read.real(), "B"),
      with_prefix(verification.ddr_written.real(), "B"));
}

int verify_run(const Arguments& arguments) {
  VerifyOptions options;
  if (const auto seed = arguments.find("--seed")) {
    options.seed = static_cast<std::uint64_t>(seed->integer());
  }
  const RunInputs inputs = load_inputs(read_run_options(arguments));
  Output output(arguments, run_table_names({"verification"}), inputs.files);
  check_arch_file(output, inputs.chip->arch());
  tell("note", inputs.graph->notes);
  const RunResult result = run(inputs, open_traces(arguments, output));
  tell("warning", run_warnings(result));
  const Verification verification = execute(result, options);
  check_against_counters(verification, result);
  std::vector<Table> tables = run_tables(result);
  tables.push_back(verification_table(verification, result));
  add_replay_files(output, result);
  output.deliver(tables, verified_text(tables.front(), verification));
  return 0;
}

}  // namespace

Subcommand verify_command() {
  const std::vector<Option> own = {{"--seed", "N", "Of the values and the order; default 1"}};
  return {"verify", "Execute the program on numbers, and compare with a plain interpreter",
          "cimsim verify --workload resnet18 --fusion naive",
          run_options() + own + output_options(run_table_names({"verification"})) + trace_options(),
          verify_run};
}

}  // namespace cimsim

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "app/report/generation_report.h"
#include "app/report/generation_tables.h"
#include "app/report/progress.h"

namespace cimsim {
namespace {

std::vector<std::string_view> generation_table_names() { return {"summary", "phases", "steps"}; }

Generation generate_with_progress(const RunInputs& inputs) {
  Progress progress;
  return generate(inputs,
                  [&progress](std::string_view what, double done) { progress.show(what, done); });
}

int generate_tokens(const Arguments& arguments) {
  RunOptions options = read_run_options(arguments);
  options.command = RunCommand::generate;
  check_generation_options(options);
  const RunInputs inputs = load_inputs(options);
  Output output(arguments, generation_table_names(), inputs.files);
  check_arch_file(output, inputs.chip->arch());
  tell("note", inputs.notes());
  const Generation generation = generate_with_progress(inputs);
  tell("warning", generation_warnings(generation));
  const std::vector<Table> tables = generation_tables(generation);
  if (output.has_folder()) {
    add_arch_file(output, inputs.chip->arch());
    output.add_file("report.html", generation_page(tables, *inputs.chip));
  }
  output.deliver(tables, generation_headline(tables, *inputs.chip));
  return 0;
}

}  // namespace

Subcommand generate_command() {
  constexpr std::array<std::string_view, 4> kOfSingleRuns{"--mapping", "--deadline", "--inferences",
                                                          "--fps"};
  std::vector<Option> options = options_of({Step::generation}) + run_options();
  std::erase_if(options, [&](const Option& option) {
    return std::ranges::count(kOfSingleRuns, option.name) > 0;
  });
  return {"generate", "Read a prompt and decode: time to the first token, and tokens a second",
          "cimsim generate --workload llama3_1b --prompt 2048 --tokens 256",
          options + output_options(generation_table_names()), generate_tokens};
}

}  // namespace cimsim

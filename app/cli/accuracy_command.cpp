#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "app/explain/report_page.h"
#include "app/report/accuracy_headline.h"
#include "app/report/accuracy_tables.h"
#include "app/report/progress.h"
#include "app/report/run_tables.h"
#include "app/report/run_warnings.h"
#include "app/sweep/workers.h"

namespace cimsim {
namespace {

constexpr Count kMostThreads = 1024;

std::vector<std::string_view> accuracy_table_names() {
  return run_table_names({"layers", "sources", "adc"});
}

RunOptions read_accuracy_options(Arguments arguments) {
  // In a sweep, --seed is that of the sample.
  if (const auto seed = arguments.find("--seed")) {
    if (arguments.has("--noise-seed"))
      throw InputError("--seed and --noise-seed are the same; keep one");
    arguments.add("--noise-seed", seed->text());
  }
  RunOptions options = read_run_options(arguments);
  options.command = RunCommand::accuracy;
  check_accuracy_options(options);
  return options;
}

AccuracyResult measure_with_progress(const RunInputs& inputs, Count threads) {
  Progress progress;
  return measure_accuracy(run(inputs), {threads, [&progress](std::string_view what, double done) {
                                          progress.show(what, done);
                                        }});
}

int report_accuracy(const Arguments& arguments) {
  const Count threads =
      arguments.has("--jobs") ? arguments.at("--jobs").positive_integer() : available_cores();
  RunOptions options = read_accuracy_options(arguments);
  options.planning.second_thread = threads > 1;
  const RunInputs inputs = load_inputs(options);
  Output output(arguments, accuracy_table_names(), inputs.files);
  check_arch_file(output, inputs.chip->arch());
  tell("note", inputs.notes());
  const AccuracyResult result = measure_with_progress(inputs, std::min(threads, kMostThreads));
  tell("warning", run_warnings(result.run));
  const std::vector<Table> tables = accuracy_tables(result);
  add_replay_files(output, result.run);
  if (output.has_folder())
    output.add_file("report.html", ReportPage().add(result.run, tables).html());
  output.deliver(tables, accuracy_headline(result, tables));
  return 0;
}

}  // namespace

Subcommand accuracy_command() {
  const std::vector<Option> own = {{"--seed", "N", "The same as --noise-seed"},
                                   {"--jobs", "N", "Threads; default one for each core"}};
  return {"accuracy", "Run a trained network on the macros' arithmetic: top-1 beside TOPS/W",
          "cimsim accuracy --workload fashion_cnn --arch edge_analog --data images.npy --labels "
          "labels.npy",
          options_of({Step::data, Step::accuracy}) + own + run_options() +
              output_options(accuracy_table_names()),
          report_accuracy};
}

}  // namespace cimsim

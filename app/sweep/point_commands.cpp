#include "app/sweep/point_commands.h"

#include "app/report/accuracy_tables.h"
#include "app/report/generation_tables.h"
#include "app/report/run_tables.h"
#include "app/report/scenario/scenario_tables.h"
#include "app/sweep/folder_lock.h"
#include "common/output_file.h"

namespace cimsim {
namespace {

/// Points of equal arithmetic have one key. The first to come evaluates, and the others wait.
Evaluation shared_evaluation(const std::filesystem::path& folder,
                             const std::function<Evaluation()>& evaluate) {
  const std::string name = "evaluation";
  make_folder(folder);
  const FolderLock lock(folder);
  const Store store(folder);
  if (const auto stored = store.load(name)) return parse_evaluation(to_text(stored->summary.at(0)));
  Evaluation evaluation = evaluate();
  store.save(name, {{evaluation_text(evaluation)}});
  return evaluation;
}

Record record_of(const Row& summary, const RunResult& result, bool with_groups) {
  Record record{summary.values};
  if (with_groups) {
    for (const auto& row : groups_table(result).rows) record.groups += csv_line(row);
  }
  return record;
}

}  // namespace

Row identity_of(const Point& point) {
  return point.scenario ? scenario_identity(*point.scenario) : identity_row(point.inputs);
}

Row blank_summary(RunCommand command) {
  if (command == RunCommand::scenario) return scenario_summary(blank_scenario_result());
  if (command == RunCommand::generate) return generation_summary(blank_generation());
  return command == RunCommand::accuracy ? accuracy_summary(blank_accuracy())
                                         : summary_row(blank_result());
}

Record run_point(const Point& point, const PointContext& context) {
  if (point.scenario) return {scenario_summary(run_scenario(*point.scenario)).values};
  const RunInputs& inputs = point.inputs;
  if (inputs.options.command == RunCommand::generate)
    return {generation_summary(generate(inputs)).values};
  const RunResult timed = run(inputs, context.shared);
  if (inputs.options.command == RunCommand::run)
    return record_of(summary_row(timed), timed, context.with_groups);
  const AccuracyResult result =
      measure_accuracy(timed, {}, [&](const std::string& key, const auto& evaluate) {
        return shared_evaluation(context.folder / "evaluations" / (program_digest() + key),
                                 evaluate);
      });
  return record_of(accuracy_summary(result), result.run, context.with_groups);
}

}  // namespace cimsim

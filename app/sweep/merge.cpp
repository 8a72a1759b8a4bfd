#include "app/sweep/merge.h"

#include <fmt/core.h>

#include <map>

#include "app/report/run_tables.h"
#include "app/report/table_json.h"
#include "app/sweep/folder_lock.h"
#include "app/sweep/sweep_page.h"
#include "arch/file/hardware_file.h"
#include "common/output_file.h"

namespace cimsim {
namespace {

constexpr std::size_t kFrontRowsKept = 10;

/// Reads the points twice, once to find the front and once to write, so that it holds no rows.
class Merger {
 public:
  Merger(Sweep& sweep, const SweepLayout& layout, const Questions& questions)
      : sweep_(sweep), layout_(layout), questions_(questions) {
    answers_.front.columns = answers_.best_row.columns = layout.columns();
    const bool of_scenarios = layout.space().command() == RunCommand::scenario;
    workload_column_ = answers_.front.index_of(of_scenarios ? "scenario" : "workload");
  }

  void survey();
  void write(RowFormat format, std::ostream& echo);
  const Answers& answers() const { return answers_; }

 private:
  Record record_of(Count point);
  std::vector<Value> judged_row(Count point, const Record& record);
  void commit(OutputFile& table, OutputFile& page, std::optional<OutputFile>& groups);

  Sweep& sweep_;
  const SweepLayout& layout_;
  const Questions& questions_;
  std::size_t workload_column_;
  std::map<std::string, ParetoFront> fronts_;
  Answers answers_;
};

Record Merger::record_of(Count point) {
  if (auto record = sweep_.record(sweep_.point(point).key)) return *std::move(record);
  throw IoError(fmt::format(
      "{}: point {} has not been run, or its inputs have changed since; run the sweep again",
      sweep_.folder().string(), point));
}

void Merger::survey() {
  double least = 0;
  const std::size_t warnings = answers_.front.index_of("warnings");
  for (Count point = 0; point < sweep_.space().size(); ++point) {
    const Record record = record_of(point);
    if (!record.message.empty()) {
      if (answers_.failed++ == 0) answers_.first_failure = record.message;
      continue;
    }
    const std::vector<Value> row = layout_.values(point, record);
    answers_.warnings.add(point, to_text(row[warnings]));
    if (!questions_.is_feasible(row)) continue;
    ++answers_.feasible;
    fronts_[to_text(row[workload_column_])].add(questions_.costs(row));
    if (!answers_.best || questions_.best.cost(row) < least) {
      answers_.best = point;
      least = questions_.best.cost(row);
    }
  }
}

std::vector<Value> Merger::judged_row(Count point, const Record& record) {
  std::vector<Value> row = layout_.values(point, record);
  const bool feasible = record.message.empty() && questions_.is_feasible(row);
  const bool pareto =
      feasible && fronts_[to_text(row[workload_column_])].contains(questions_.costs(row));
  for (const Value& value : verdict_cells(point, record.message, feasible, pareto).values) {
    row.push_back(value);
  }
  if (pareto) ++answers_.on_front;
  if (pareto && answers_.front.rows.size() < kFrontRowsKept) answers_.front.rows.push_back(row);
  if (point == answers_.best) answers_.best_row.rows.push_back(row);
  return row;
}

void Merger::write(RowFormat format, std::ostream& echo) {
  const std::vector<Column> columns = layout_.columns();
  OutputFile table(sweep_.folder() / "sweep.csv");
  OutputFile page_file(sweep_.folder() / "sweep.html");
  std::optional<OutputFile> groups;
  if (sweep_.keeps_groups()) {
    groups.emplace(sweep_.folder() / "sweep_groups.csv").stream()
        << csv_header(groups_table(blank_result()).columns);
  }
  SweepPage page(page_file.stream(), sweep_, layout_, questions_, answers_);
  table.stream() << csv_header(columns);
  if (format == RowFormat::csv) echo << csv_header(columns);
  std::optional<JsonTableWriter> json;
  if (format == RowFormat::json) json.emplace(echo, columns);
  for (Count point = 0; point < sweep_.space().size(); ++point) {
    const Record record = record_of(point);
    const std::vector<Value> row = judged_row(point, record);
    table.stream() << csv_line(row);
    page.add(point, row);
    if (groups) groups->stream() << record.groups;
    if (format == RowFormat::csv) echo << csv_line(row);
    if (json) json->add(row);
  }
  if (json) {
    json->finish();
    echo << '\n';
  }
  page.finish();
  commit(table, page_file, groups);
}

void Merger::commit(OutputFile& table, OutputFile& page, std::optional<OutputFile>& groups) {
  std::optional<OutputFile> best;
  if (answers_.best) {
    best.emplace(sweep_.folder() / "best.yaml").stream()
        << fmt::format("# Point {} of sweep.csv: the feasible one with the {} {}.\n",
                       *answers_.best, questions_.best.maximises() ? "largest" : "smallest",
                       questions_.best.column_name())
        << arch_to_yaml(sweep_.point(*answers_.best).inputs.chip->arch());
  }
  std::vector<OutputFile*> files = {&page, &table};
  if (groups) files.push_back(&*groups);
  if (best) files.push_back(&*best);
  for (OutputFile* file : files) file->finish();
  // Two sweeps must not mix their sets of files.
  const FolderLock lock(sweep_.folder());
  for (OutputFile* file : files) file->commit();
  // An earlier sweep's files would pass for this one's.
  if (!groups) std::filesystem::remove(sweep_.folder() / "sweep_groups.csv");
  if (!best) std::filesystem::remove(sweep_.folder() / "best.yaml");
}

}  // namespace

Answers merge(Sweep& sweep, const SweepLayout& layout, const Questions& questions, RowFormat format,
              std::ostream& echo) {
  Merger merger(sweep, layout, questions);
  merger.survey();
  // A sample checks only some of its files at the start. By now every point has been read.
  sweep.protect_inputs();
  merger.write(format, echo);
  return merger.answers();
}

}  // namespace cimsim

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "app/diff/diff_tables.h"
#include "app/diff/diff_text.h"
#include "common/error.h"

namespace cimsim {
namespace {

std::vector<std::string_view> diff_table_names() {
  return {"summary", "inputs", "energy", "area", "ops", "tasks"};
}

SavedRun saved_run_named(const Arguments& arguments, const std::string& operand) {
  const auto folder = arguments.find(operand);
  if (!folder || folder->text().empty())
    throw InputError("diff needs two --out folders, as in: cimsim diff before after");
  return read_saved_run(folder->text());
}

int diff_runs(const Arguments& arguments) {
  const SavedRun a = saved_run_named(arguments, "A");
  const SavedRun b = saved_run_named(arguments, "B");
  InputFiles files = a.files;
  files.add(b.files);
  Output output(arguments, diff_table_names(), files);
  tell("note", a.notes);
  tell("note", b.notes);
  const std::vector<Table> tables = diff_tables(a, b);
  output.deliver(tables, diff_text(a, b, tables));
  return 0;
}

}  // namespace

Subcommand diff_command() {
  const std::vector<Option> folders = {
      {"A", "A", "The --out folder of one run", Names::folder},
      {"B", "B", "That of the run to set against it", Names::folder}};
  return {"diff", "Show what differs between two runs, largest change first",
          "cimsim diff before after", folders + output_options(diff_table_names()), diff_runs};
}

}  // namespace cimsim

#include "app/sweep/sweep_headline.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/report/terminal.h"

namespace cimsim {

std::string sweep_headline(const Sweep& sweep, const SweepLayout& layout,
                           const Questions& questions, const Answers& answers) {
  std::vector<std::string> shown = {"point"};
  const auto show = [&shown](const std::string& column) {
    if (std::ranges::count(shown, column) == 0) shown.push_back(column);
  };
  for (const std::string& column : layout.varied_columns()) show(column);
  for (const Goal& goal : questions.pareto) show(goal.column_name());
  show(questions.best.column_name());
  const auto briefly = [&shown](Table table) {
    table.brief = shown;
    return terminal_table(table);
  };
  std::string text =
      fmt::format("{} points: {} feasible, {} on the Pareto front, {} failed\n",
                  sweep.space().size(), answers.feasible, answers.on_front, answers.failed);
  text += answers.warnings.text();
  if (answers.best) {
    const bool cut = answers.on_front > std::ssize(answers.front.rows);
    text += fmt::format(
        "\nThe front of feasible points for each workload{}\n{}\nThe feasible point with the {} "
        "{}\n{}",
        cut ? " begins" : "", briefly(answers.front),
        questions.best.maximises() ? "largest" : "smallest", questions.best.column_name(),
        briefly(answers.best_row));
  }
  return text + fmt::format("\nIn {}: sweep.csv, sweep.html{}{}\n",
                            printable(sweep.folder().string()), answers.best ? ", best.yaml" : "",
                            sweep.keeps_groups() ? ", sweep_groups.csv" : "");
}

}  // namespace cimsim

#include "app/sweep/sweep_page.h"

#include <nlohmann/json.hpp>
#include <ostream>

#include "app/report/page.h"
#include "app/report/table_json.h"

namespace cimsim {
namespace {

/// More would make the page slow to open.
constexpr Count kMostPointsDrawn = 20'000;

std::string goal_text(const Goal& goal) {
  return (goal.maximises() ? "max:" : "min:") + goal.column_name();
}

}  // namespace

SweepPage::SweepPage(std::ostream& out, const SweepLayout& layout, const Questions& questions,
                     const Answers& answers, Count points)
    : out_(out), points_(points), best_(answers.best) {
  const std::vector<Column> columns = layout.columns();
  Json head{{"points", points},
            {"failed", answers.failed},
            {"feasible", answers.feasible},
            {"best", answers.best.value_or(-1)},
            {"bestGoal", goal_text(questions.best)},
            {"varied", layout.varied_columns()},
            {"columns", json_column_names(columns)}};
  for (const Goal& goal : questions.pareto) head["goals"].push_back(goal_text(goal));
  for (const Column& column : columns) head["meanings"].push_back(column.meaning);
  begin_page(out, "sweep");
  rows_.emplace(out, std::move(head), "rows");
}

void SweepPage::add(Count point, const std::vector<Value>& row) {
  // Multiples of a prime spread the drawn points over every axis; a plain stride would follow one.
  constexpr Count kPrime = 2'654'435'761;
  const bool on_front = std::get<bool>(row.back());
  if (point * kPrime % points_ >= kMostPointsDrawn && !on_front && point != best_) return;
  rows_->add(json_cells(row));
}

void SweepPage::finish() {
  rows_->finish();
  end_page(out_, "sweep");
}

}  // namespace cimsim

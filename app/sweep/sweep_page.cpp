#include "app/sweep/sweep_page.h"

#include <functional>
#include <ostream>

#include "app/report/page.h"

namespace cimsim {
namespace {

/// More would make the page slow to open.
constexpr Count kMostPointsDrawn = 20'000;

template <class Items, class ToValue>
std::string json_array(const Items& items, ToValue to_value) {
  std::string json = "[";
  for (const auto& item : items) json += (json.size() > 1 ? "," : "") + json_value(to_value(item));
  return json + "]";
}

}  // namespace

SweepPage::SweepPage(std::ostream& out, const SweepLayout& layout, const Questions& questions,
                     const Answers& answers, Count points)
    : out_(out), points_(points), best_(answers.best) {
  const std::vector<Column> columns = layout.columns();
  const auto goal_text = [](const Goal& goal) {
    return (goal.maximises() ? "max:" : "min:") + goal.column_name();
  };
  begin_page(out, "sweep");
  out << "{\"points\":" << points << ",\"failed\":" << answers.failed
      << ",\"feasible\":" << answers.feasible << ",\"best\":" << answers.best.value_or(-1)
      << ",\"bestGoal\":" << json_value(goal_text(questions.best))
      << ",\"goals\":" << json_array(questions.pareto, goal_text)
      << ",\"varied\":" << json_array(layout.varied_columns(), std::identity())
      << ",\"columns\":" << json_array(columns, std::mem_fn(&Column::name)) << ",\"meanings\":"
      << json_array(columns, [](const Column& column) { return std::string(column.meaning); })
      << ",\"rows\":[";
}

void SweepPage::add(Count point, const std::vector<Value>& row) {
  // Multiples of a prime spread the drawn points over every axis; a plain stride would follow one.
  constexpr Count kPrime = 2'654'435'761;
  const bool on_front = std::get<bool>(row.back());
  if (point * kPrime % points_ >= kMostPointsDrawn && !on_front && point != best_) return;
  out_ << (point == 0 ? "\n" : ",\n") << json_array(row, std::identity());
}

void SweepPage::finish() {
  out_ << "]}";
  end_page(out_, "sweep");
}

}  // namespace cimsim

#include "app/sweep/sweep_page.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>

#include "app/report/page.h"
#include "app/report/table_json.h"
#include "arch/file/hardware_file.h"

namespace cimsim {
namespace {

/// More would make the page slow to open.
constexpr Count kMostPointsDrawn = 20'000;
/// More would not fit on a sheet of paper.
constexpr Count kMostValuesListed = 12;
constexpr std::size_t kMostBaseChips = 5;

std::string goal_text(const Goal& goal) {
  return (goal.maximises() ? "max:" : "min:") + goal.column_name();
}

void add_settings(Json& settings, const std::string& key, const YamlNode& node) {
  if (node.is_map()) {
    for (const auto& [name, inner] : node.entries())
      add_settings(settings, key.empty() ? name : std::string(key).append(".").append(name), inner);
  } else if (node.is_list()) {
    std::string text;
    for (const YamlNode& item : node.items()) text += (text.empty() ? "" : ", ") + item.text();
    settings[key] = text;
  } else if (key != "version") {
    settings[key] = node.text();
  }
}

/// Every setting under its dotted key, spelt as in a hardware file.
Json settings_json(const Arch& arch) {
  Json settings;
  add_settings(settings, "", YamlNode::parse(arch_to_yaml(arch), arch.name));
  return settings;
}

Json axis_json(const Axis& axis, const std::string& column) {
  std::vector<Value> first;
  for (Count index = 0; index < std::min(axis.size(), kMostValuesListed); ++index)
    first.push_back(axis.cell(index).value);
  Json key{{"name", axis.key().name()},
           {"column", column},
           {"count", axis.size()},
           {"first", json_cells(first)}};
  if (axis.size() > kMostValuesListed)
    key["last"] = json_cells({axis.cell(axis.size() - 1).value})[0];
  return key;
}

Json study_json(const SweepLayout& layout, const Questions& questions) {
  const std::vector<Column> columns = layout.columns();
  const Space& space = layout.space();
  Json study{{"points", space.size()},        {"bestGoal", goal_text(questions.best)},
             {"fixed", Json::array()},        {"varied", Json::array()},
             {"requirements", Json::array()}, {"columns", json_column_names(columns)}};
  for (const Axis& axis : space.fixed())
    study["fixed"].push_back(Json::array({axis.key().name(), axis.value(0)}));
  for (std::size_t i = 0; i < space.axes().size(); ++i)
    study["varied"].push_back(axis_json(space.axes()[i], layout.varied_columns()[i]));
  for (const Requirement& each : questions.requirements)
    study["requirements"].push_back(
        {{"text", each.text()}, {"column", columns[each.column()].name}});
  for (const Goal& goal : questions.pareto) study["goals"].push_back(goal_text(goal));
  for (const Column& column : columns) study["meanings"].push_back(column.meaning);
  return study;
}

}  // namespace

SweepPage::SweepPage(std::ostream& out, Sweep& sweep, const SweepLayout& layout,
                     const Questions& questions, const Answers& answers)
    : out_(out),
      sweep_(sweep),
      questions_(questions),
      best_(answers.best),
      miss_counts_(questions.requirements.size()) {
  const Table header{.columns = layout.columns()};
  status_column_ = header.index_of("status");
  for (std::size_t i = 0; i < header.columns.size(); ++i) {
    const std::string& name = header.columns[i].name;
    if (name == "arch" || name.ends_with("_file")) naming_columns_.push_back(i);
  }
  Json head = study_json(layout, questions);
  head["failed"] = answers.failed;
  head["feasible"] = answers.feasible;
  head["best"] = answers.best.value_or(-1);
  if (const auto chip = best_ ? sweep.point(*best_).inputs.chip : nullptr)
    head["bestChip"] = settings_json(chip->arch());
  begin_page(out, "sweep");
  // What is known only after the last row follows as a second element.
  out << '[';
  rows_.emplace(out, std::move(head), "rows");
}

void SweepPage::note_base_chip(Count point, const std::vector<Value>& row) {
  // Reading a point takes time, so only a row that names a new chip or file leads to one.
  std::string names;
  for (const std::size_t column : naming_columns_) names += to_text(row[column]) + '\n';
  if (chips_seen_.insert(names).second) base_files_.insert(sweep_.point(point).inputs.options.arch);
}

void SweepPage::add(Count point, const std::vector<Value>& row) {
  std::vector<std::size_t> missed;
  if (to_text(row[status_column_]) == "ok") {
    note_base_chip(point, row);
    for (std::size_t i = 0; i < miss_counts_.size(); ++i) {
      if (questions_.requirements[i].holds(row)) continue;
      missed.push_back(i);
      ++miss_counts_[i];
    }
  }
  // Multiples of a prime spread the drawn points over every axis; a plain stride would follow one.
  constexpr Count kPrime = 2'654'435'761;
  const bool on_front = std::get<bool>(row.back());
  const bool is_drawn = point * kPrime % sweep_.space().size() < kMostPointsDrawn;
  if (!is_drawn && !on_front && point != best_) return;
  Json cells = json_cells(row);
  cells.push_back(missed);
  rows_->add(cells);
}

void SweepPage::finish() {
  rows_->finish();
  Json chips = Json::array();
  for (const std::string& file : base_files_) {
    if (chips.size() < kMostBaseChips) chips.push_back(settings_json(load_arch(file)));
  }
  out_ << ','
       << json_text({{"missCounts", miss_counts_},
                     {"baseChips", std::move(chips)},
                     {"baseChipCount", base_files_.size()}})
       << ']';
  end_page(out_, "sweep", {"sweep_points.js", "sweep_chart.js"});
}

}  // namespace cimsim

#include "app/sweep/goals.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "common/text.h"

namespace cimsim {
namespace {

std::size_t column_named(std::string_view name, const YamlNode& place, const Row& sample) {
  std::vector<std::string_view> names;
  for (const Column& column : sample.columns) {
    if (column.name == name) return names.size();
    names.emplace_back(column.name);
  }
  const auto nearest = nearest_name(name, names);
  place.fail(
      fmt::format("names {}, which is not a column; {}", excerpt(name),
                  nearest ? "did you mean " + *nearest + "?" : "see cimsim list --table columns"));
}

std::optional<double> number_of(const Value& value, bool empty_is_endless) {
  if (empty_is_endless && std::holds_alternative<std::monostate>(value)) {
    return std::numeric_limits<double>::infinity();
  }
  if (const auto* count = std::get_if<Count>(&value)) return static_cast<double>(*count);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? 1 : 0;
  return std::nullopt;
}

std::string word_among(const std::vector<std::string_view>& words, const YamlNode& typed) {
  const auto found = std::ranges::find(words, lower_case(typed.text()), lower_case);
  if (found != words.end()) return std::string(*found);
  typed.fail(
      fmt::format("cannot be {}; use one of {}", excerpt(typed.text()), fmt::join(words, ", ")));
}

bool no_worse(const std::vector<double>& a, const std::vector<double>& b) {
  return std::ranges::equal(a, b, std::less_equal<>());
}

}  // namespace

Requirement::Requirement(const YamlNode& text, const Row& sample) : text_(text.text()) {
  const std::string_view all = text.text();
  const std::size_t begin = std::min(all.find_first_of("<>=!"), all.size());
  const std::size_t end = std::min(all.find_first_not_of("<>=!", begin), all.size());
  const std::string_view relation = all.substr(begin, end - begin);
  if_less_ = relation == "<" || relation == "<=" || relation == "!=";
  if_greater_ = relation == ">" || relation == ">=" || relation == "!=";
  if_equal_ = relation == "==" || relation == "<=" || relation == ">=";
  if (!if_less_ && !if_equal_ && !if_greater_) {
    text.fail("must compare a column by <, <=, ==, !=, >= or >, as in 'area_mm2 <= 10', not " +
              excerpt(all));
  }
  column_ = column_named(trim(all.substr(0, begin)), text, sample);
  const Column& column = sample.columns[column_];
  empty_is_endless_ = column.empty_is_endless;
  const YamlNode bound = YamlNode::scalar(std::string(trim(all.substr(end))), text.place(),
                                          "the value for " + column.name);
  const bool is_ordered = if_less_ != if_greater_;
  if (std::holds_alternative<bool>(sample.values[column_])) {
    bound_ = bound.boolean() ? 1.0 : 0.0;
  } else if (column.has_numbers &&
             (column.words.empty() || is_ordered || parse_real(bound.text()))) {
    bound_ = bound.real();
  } else if (is_ordered) {
    text.fail(column.name + " is text; compare it by == or !=");
  } else {
    bound_ = column.words.empty() ? bound.text() : word_among(column.words, bound);
  }
}

bool Requirement::holds(const std::vector<Value>& row) const {
  if (const auto* text = std::get_if<std::string>(&bound_)) {
    return (to_text(row[column_]) == *text) == if_equal_;
  }
  const auto number = number_of(row[column_], empty_is_endless_);
  const double bound = std::get<double>(bound_);
  if (!number) return if_less_ && if_greater_;  // a word is unequal to any number
  return (if_less_ && *number < bound) || (if_equal_ && *number == bound) ||
         (if_greater_ && *number > bound);
}

Goal::Goal(const YamlNode& text, const Row& sample) {
  const std::vector<std::string> parts = split(text.text(), ':');
  const std::string direction = lower_case(trim(parts.front()));
  if (parts.size() != 2 || (direction != "min" && direction != "max")) {
    text.fail("must be min:COLUMN or max:COLUMN, not " + excerpt(text.text()));
  }
  name_ = trim(parts[1]);
  column_ = column_named(name_, text, sample);
  maximises_ = direction == "max";
  empty_is_endless_ = sample.columns[column_].empty_is_endless;
  if (!sample.columns[column_].has_numbers &&
      !std::holds_alternative<bool>(sample.values[column_])) {
    text.fail("needs a column of numbers, not " + name_);
  }
}

double Goal::cost(const std::vector<Value>& row) const {
  const auto number = number_of(row[column_], empty_is_endless_);
  if (!number) return std::numeric_limits<double>::infinity();
  return maximises_ ? -*number : *number;
}

void ParetoFront::add(const std::vector<double>& costs) {
  if (std::ranges::any_of(front_, [&](const auto& other) { return no_worse(other, costs); }))
    return;
  std::erase_if(front_, [&](const auto& other) { return no_worse(costs, other); });
  front_.push_back(costs);
}

bool ParetoFront::contains(const std::vector<double>& costs) const {
  return std::ranges::find(front_, costs) != front_.end();
}

}  // namespace cimsim

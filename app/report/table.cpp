#include "app/report/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "common/csv.h"
#include "common/error.h"

namespace cimsim {
namespace {

std::string plain_real(double value) {
  constexpr int kDigits = 10;
  if (value == 0) return "0";
  const int whole_digits = static_cast<int>(std::floor(std::log10(std::abs(value)))) + 1;
  std::string text = fmt::format("{:.{}f}", value, std::max(kDigits - whole_digits, 1));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

void Row::add(std::string name, Value value, std::string_view meaning) {
  if (const auto* real = std::get_if<double>(&value); real != nullptr && !std::isfinite(*real)) {
    throw InternalError(name + " is not a finite number");
  }
  const bool is_number =
      std::holds_alternative<Count>(value) || std::holds_alternative<double>(value);
  columns.push_back({std::move(name), meaning, is_number});
  values.push_back(std::move(value));
}

void Row::add_word(std::string name, std::string word, std::span<const std::string_view> words,
                   std::string_view meaning) {
  ensure(std::ranges::count(words, word) == 1, "a cell is none of its column's words");
  add(std::move(name), std::move(word), meaning);
  columns.back().words.assign(words.begin(), words.end());
}

void Row::add_optional(std::string name, std::optional<double> number, std::string_view meaning) {
  add(std::move(name), number ? Value(*number) : Value(), meaning);
  columns.back().has_numbers = true;
}

void Row::add_or_endless(std::string name, std::optional<double> number, std::string_view meaning) {
  add_optional(std::move(name), number, meaning);
  columns.back().empty_is_endless = true;
}

void Table::add(Row row) {
  if (columns.empty()) columns = std::move(row.columns);
  ensure(row.values.size() == columns.size(), "a table's rows differ in their columns");
  rows.push_back(std::move(row.values));
}

std::size_t Table::index_of(std::string_view column) const {
  const auto found = std::ranges::find(columns, column, &Column::name);
  if (found == columns.end()) throw InternalError(fmt::format("{} has no {}", name, column));
  return static_cast<std::size_t>(found - columns.begin());
}

double Table::number(std::size_t row, std::string_view column) const {
  const Value& value = rows.at(row)[index_of(column)];
  if (const auto* count = std::get_if<Count>(&value)) return static_cast<double>(*count);
  return std::get<double>(value);
}

std::string Table::text(std::size_t row, std::string_view column) const {
  return to_text(rows.at(row)[index_of(column)]);
}

Table single_row(std::string name, Row row) {
  Table table{std::move(name)};
  table.add(std::move(row));
  return table;
}

std::string to_text(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* count = std::get_if<Count>(&value)) return std::to_string(*count);
  if (const auto* real = std::get_if<double>(&value)) return plain_real(*real);
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  return {};
}

std::string csv_header(const std::vector<Column>& columns) {
  std::vector<Value> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.emplace_back(column.name);
  return csv_line(names);
}

std::string csv_line(const std::vector<Value>& values) {
  std::string line;
  for (const Value& value : values) {
    if (&value != values.data()) line += ',';
    const auto* text = std::get_if<std::string>(&value);
    line += text != nullptr ? csv_text_cell(*text) : to_text(value);
  }
  return line + '\n';
}

void write_csv(std::ostream& out, const Table& table) {
  out << csv_header(table.columns);
  for (const auto& row : table.rows) out << csv_line(row);
}

}  // namespace cimsim

#pragma once

#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/units.h"

namespace cimsim {

/// A cell: empty, a truth value, a count, a real number or text.
using Value = std::variant<std::monostate, bool, Count, double, std::string>;

/// A ratio of figures, where nothing over nothing is zero.
constexpr double ratio(double part, double whole) { return whole == 0 ? 0 : part / whole; }

struct Column {
  std::string name;
  /// For the manual. Always a literal.
  std::string_view meaning;
  bool has_numbers = false;
  /// All the words that a cell can be; empty for free text.
  std::vector<std::string_view> words;
  /// An empty cell stands for a number above every other, as a lifetime without wear does.
  bool empty_is_endless = false;
};

/// The code that fills a row is the one declaration of its columns: name, value and meaning.
struct Row {
  std::vector<Column> columns;
  std::vector<Value> values;

  void add(std::string name, Value value, std::string_view meaning);
  template <class Tag>
  void add(std::string name, Quantity<Tag, Count> amount, std::string_view meaning) {
    add(std::move(name), amount.value(), meaning);
  }
  /// A column that holds one of `words`, which are literals.
  void add_word(std::string name, std::string word, std::span<const std::string_view> words,
                std::string_view meaning);
  /// A column of numbers that may be empty.
  void add_optional(std::string name, std::optional<double> number, std::string_view meaning);
  /// A column of numbers in which nothing stands for no limit.
  void add_or_endless(std::string name, std::optional<double> number, std::string_view meaning);
};

struct Table {
  std::string name;
  std::vector<Column> columns;
  std::vector<std::vector<Value>> rows;
  /// The columns that a terminal shows; all if empty.
  std::vector<std::string> brief;

  void add(Row row);
  std::size_t index_of(std::string_view column) const;
  double number(std::size_t row, std::string_view column) const;
  std::string text(std::size_t row, std::string_view column) const;
};

Table single_row(std::string name, Row row);

/// Reals have ten significant digits and no exponent.
std::string to_text(const Value& value);

std::string csv_header(const std::vector<Column>& columns);
std::string csv_line(const std::vector<Value>& values);
void write_csv(std::ostream& out, const Table& table);

}  // namespace cimsim

#include "mapper/import/table_cells.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "mapper/graph/specs.h"

namespace cimsim {

bool is_title_or_comment(const CsvRow& row) {
  if (row.cell(0).starts_with('#')) return true;
  if (row.cells.size() != 1 || parse_real(row.cells[0])) return false;
  // A layer whose cells have another separator than the rest of the table is no title.
  constexpr std::ptrdiff_t kNumbersOfLayer = 3;
  std::string text = row.cells[0];
  std::ranges::replace_if(text, [](char c) { return c == '\t' || c == ';' || c == ','; }, ' ');
  return std::ranges::count_if(split(text, ' '), [](const std::string& word) {
           return parse_real(word).has_value();
         }) < kNumbersOfLayer;
}

std::string_view without_comment(std::string_view cell) {
  return trim(cell.substr(0, cell.find('#')));
}

Count read_size_cell(const CsvRow& row, std::size_t column, std::string_view title,
                     const std::string& place) {
  const std::string_view cell = row.cell(column);
  const std::string_view text = without_comment(cell);
  // With a decimal comma, 1.000 is a thousand.
  const bool is_ambiguous = text.size() > 4 && text.ends_with(".000");
  const std::optional<Count> number = is_ambiguous ? std::nullopt : parse_integer(text);
  if (number && *number >= 1 && *number <= kMaxTensorElements) return *number;
  throw InputError(
      place, fmt::format("{} is {}; give a whole number from 1 to 2^48, in plain digits", title,
                         cell.empty() ? "missing" : excerpt(cell)));
}

}  // namespace cimsim

#include "app/report/terminal.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>

#include "common/text_file.h"

namespace cimsim {
namespace {

std::string with_commas(std::string digits) {
  const std::size_t sign = digits.starts_with('-') ? 1 : 0;
  for (std::size_t end = digits.size(); end > 3 + sign; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

bool starts_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; }

std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::string shown(const Value& value) {
  if (const auto* count = std::get_if<Count>(&value)) return with_commas(std::to_string(*count));
  if (const auto* real = std::get_if<double>(&value)) {
    return std::trunc(*real) == *real ? with_commas(to_text(value)) : rounded(*real);
  }
  return to_text(value);
}

}  // namespace

std::string rounded(double value) {
  if (value == 0) return "0";
  const int whole_digits = static_cast<int>(std::floor(std::log10(std::abs(value) * 1.0005))) + 1;
  const std::string text = fmt::format("{:.{}f}", value, std::max(3 - whole_digits, 0));
  return whole_digits > 3 ? with_commas(text) : text;
}

std::string with_prefix(double value, std::string_view unit) {
  constexpr std::array kPrefixes{"p", "n", "u", "m", "", "k", "M", "G", "T", "P"};
  std::size_t prefix = 4;
  for (; value >= 999.5 && prefix + 1 < kPrefixes.size(); value /= 1000) ++prefix;
  for (; value > 0 && value < 0.9995 && prefix > 0; value *= 1000) --prefix;
  const bool whole = prefix == 4 && std::trunc(value) == value;
  return fmt::format("{} {}{}", whole ? to_text(value) : rounded(value), kPrefixes[prefix], unit);
}

std::string capacity_text(Bytes size) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB"};
  double value = size.real();
  std::size_t unit = 0;
  for (; value >= 1024 && unit + 1 < kUnits.size(); value /= 1024) ++unit;
  return (std::trunc(value) == value ? to_text(value) : rounded(value)) + " " + kUnits[unit];
}

std::string percent(double fraction) {
  if (fraction > 0 && fraction < 0.001) return "under 0.1%";
  if (fraction > 0.999 && fraction < 1) return "over 99.9%";
  const bool near_an_end =
      (fraction > 0 && fraction < 0.0995) || (fraction >= 0.995 && fraction < 1);
  return fmt::format("{:.{}f}%", 100 * fraction, near_an_end ? 1 : 0);
}

std::string printable(std::string_view text) {
  std::string safe = valid_utf8(text);
  std::ranges::replace_if(safe, [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
  return safe;
}

void tell(std::string_view kind, const std::vector<std::string>& messages) {
  for (const std::string& message : messages) {
    std::cerr << kind << ": " << printable(message) << '\n';
  }
}

std::string shortened_list(const std::string& names) {
  constexpr std::size_t kLongest = 40;
  const std::size_t first = names.find(';');
  const std::size_t last = names.rfind(';');
  if (names.size() <= kLongest || first == last) return names;
  return names.substr(0, first) + " ... " + names.substr(last + 1);
}

std::string aligned(const TextRows& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string gap(widths[i] - width_of(row[i]), ' ');
      line += alignment[i] == 'r' ? gap + printable(row[i]) : printable(row[i]) + gap;
      line += "  ";
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string terminal_table(const Table& table) {
  std::vector<std::string> names = table.brief;
  if (names.empty()) {
    for (const Column& column : table.columns) names.push_back(column.name);
  }
  TextRows lines;
  if (table.rows.size() == 1 && table.brief.empty()) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      lines.push_back({names[i], shown(table.rows[0][i])});
    }
    return aligned(lines, "ll");
  }
  lines.push_back(names);
  lines.resize(table.rows.size() + 1);
  std::string alignment(names.size(), 'r');
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::size_t column = table.index_of(names[i]);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const Value& value = table.rows[row][column];
      if (std::holds_alternative<std::string>(value)) alignment[i] = 'l';
      lines[row + 1].push_back(names[i] == "op_names" ? shortened_list(shown(value))
                                                      : shown(value));
    }
  }
  return aligned(lines, alignment);
}

}  // namespace cimsim

#include "common/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace cimsim {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Drops what std::from_chars refuses: a plus sign, and underscores between digits.
std::string bare_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::string bare;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool between_digits =
        i > 0 && i + 1 < text.size() && is_digit(text[i - 1]) && is_digit(text[i + 1]);
    if (text[i] != '_' || !between_digits) bare += text[i];
  }
  return bare;
}

template <class Number, class... Base>
std::optional<Number> convert_all(std::string_view text, Base... base) {
  Number value{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> previous = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> older = previous;
    previous = row;
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, replaced});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kNoBreak = "\xC2\xA0";
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; };
  while (!text.empty() && (is_space(text.front()) || text.starts_with(kNoBreak))) {
    text.remove_prefix(is_space(text.front()) ? 1 : kNoBreak.size());
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(kNoBreak))) {
    text.remove_suffix(is_space(text.back()) ? 1 : kNoBreak.size());
  }
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  std::string shown = "'";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool starts_character = (byte & 0xC0U) != 0x80U;
    if (shown.size() > kLongest && starts_character) return shown + "...'";
    shown += byte < 0x20 || byte == 0x7F ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return shown + "'";
}

std::string first_few(const std::vector<std::string>& items) {
  constexpr std::size_t kNamed = 5;
  std::string text;
  for (std::size_t index = 0; index < std::min(items.size(), kNamed); ++index)
    text += (index > 0 ? ", " : "") + items[index];
  return items.size() > kNamed ? fmt::format("{} and {} more", text, items.size() - kNamed) : text;
}

std::optional<Count> parse_integer(std::string_view text) {
  if (const auto plain = convert_all<Count>(text, 10)) return plain;
  const std::string bare = lower_case(bare_number(text));
  if (bare.starts_with("0x") && !bare.starts_with("0x-")) {
    return convert_all<Count>(std::string_view(bare).substr(2), 16);
  }
  if (const auto whole = convert_all<Count>(bare, 10)) return whole;
  constexpr double kExactBelow = 0x1p53;
  const auto real = parse_real(bare);
  if (!real || std::trunc(*real) != *real || std::abs(*real) >= kExactBelow) return std::nullopt;
  return static_cast<Count>(*real);
}

std::optional<double> parse_real(std::string_view text) {
  const auto value = convert_all<double>(bare_number(text));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::string> nearest_name(std::string_view typed,
                                        const std::vector<std::string_view>& names) {
  constexpr std::size_t kLongestCompared = 200;
  if (typed.size() > kLongestCompared) return std::nullopt;
  const std::string wanted = lower_case(typed);
  std::optional<std::string> nearest;
  std::size_t least = kLongestCompared;
  for (const std::string_view name : names) {
    if (name.size() > kLongestCompared) continue;
    const std::string known = lower_case(name);
    const std::size_t distance = edit_distance(wanted, known);
    const bool shortened = wanted.size() >= 3 && known.find(wanted) != std::string::npos;
    const bool lengthened = known.size() >= 3 && wanted.starts_with(known);
    const bool close = distance <= (wanted.size() + 1) / 3 || shortened || lengthened;
    if (close && distance < least) {
      least = distance;
      nearest = name;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view typed, const std::vector<std::string_view>& names) {
  constexpr std::size_t kMostListed = 16;
  if (const auto nearest = nearest_name(typed, names)) return "did you mean " + *nearest + "?";
  if (names.empty()) return "there are none to choose from";
  std::string list = "use one of ";
  for (std::size_t i = 0; i < std::min(names.size(), kMostListed); ++i) {
    list.append(i == 0 ? "" : ", ").append(names[i]);
  }
  if (names.size() > kMostListed) list += fmt::format(" and {} more", names.size() - kMostListed);
  return list;
}

std::string suggestion_among(std::string_view typed, const std::vector<std::string>& names) {
  return suggestion(typed, std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace cimsim

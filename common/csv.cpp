#include "common/csv.h"

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "common/text.h"
#include "common/text_file.h"

namespace cimsim {
namespace {

constexpr std::size_t kMostCells = 65'536;

/// How many separators of this kind the first lines have outside quotes, counting only lines with
/// as many as the line before. Titles and decimal commas are less regular than columns.
std::pair<Count, Count> regularity(std::string_view text, char separator) {
  constexpr Count kLinesSampled = 50;
  Count regular = 0;
  Count total = 0;
  Count in_line = 0;
  Count in_previous = 0;
  Count lines = 0;
  bool quoted = false;
  for (const char c : text) {
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == separator) {
      ++in_line;
      ++total;
    } else if (c == '\n' && in_line > 0) {
      if (in_line == in_previous) regular += in_line;
      in_previous = std::exchange(in_line, 0);
    }
    if (c == '\n' && ++lines == kLinesSampled) break;
  }
  return {regular + (in_line == in_previous ? in_line : 0), total};
}

char likely_separator(std::string_view text) {
  // Tabs beside commas or semicolons are padding.
  const bool padded =
      text.find(",\t") != std::string::npos || text.find(";\t") != std::string::npos;
  return std::ranges::max(std::string_view(padded ? ",;" : ",;\t"), {},
                          [&](char separator) { return regularity(text, separator); });
}

}  // namespace

CsvReader CsvReader::read_file(const std::filesystem::path& path) {
  return {read_text_file(path), path.string()};
}

CsvReader::CsvReader(std::string text, std::string source)
    : text_(std::move(text)), source_(std::move(source)) {
  if (!text_.ends_with('\n')) text_ += '\n';
  if (text_.starts_with("sep=") && text_.find('\n') == 5) {
    separator_ = text_[4];
    position_ = 6;
    line_ = 2;
  } else {
    separator_ = likely_separator(text_);
  }
}

std::optional<CsvRow> CsvReader::next() {
  while (position_ < text_.size()) {
    CsvRow row{.line = line_};
    std::size_t column = 0;
    do {
      if (++column > kMostCells) {
        throw InputError(place(row), "the row exceeds the limit of 65,536 cells");
      }
      if (std::string cell = read_cell(row); !cell.empty()) {
        row.cells.resize(column);
        row.cells.back() = std::move(cell);
      }
    } while (text_[position_++] != '\n');
    ++line_;
    if (!row.cells.empty()) return row;
  }
  return std::nullopt;
}

std::string CsvReader::place(const CsvRow& row) const {
  return source_ + ":" + std::to_string(row.line);
}

std::string CsvReader::read_cell(const CsvRow& row) {
  const auto up_to_separator = [this] {
    const std::size_t start = position_;
    while (text_[position_] != separator_ && text_[position_] != '\n') ++position_;
    return trim(std::string_view(text_).substr(start, position_ - start));
  };
  const std::size_t start = position_;
  const std::string_view plain = up_to_separator();
  if (!plain.starts_with('"')) return std::string(plain);
  position_ = text_.find('"', start) + 1;
  const std::string cell = read_quoted(row);
  if (const std::string_view rest = up_to_separator(); !rest.empty()) {
    throw InputError(place(row),
                     excerpt(rest) + " follows a closing quote; write a quote inside a cell twice");
  }
  return std::string(trim(cell));
}

std::string CsvReader::read_quoted(const CsvRow& row) {
  std::string cell;
  while (position_ < text_.size()) {
    const char c = text_[position_++];
    if (c == '"') {
      if (text_[position_] != '"') return cell;
      ++position_;
    }
    if (c == '\n') ++line_;
    cell += c;
  }
  throw InputError(place(row), "a quote is never closed; add the closing \"");
}

std::string csv_text_cell(std::string_view text) {
  std::string cell = valid_utf8(text);
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && cell.find_first_of("=+-@\t\r") == first) cell.insert(0, "'");
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace cimsim

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/units.h"

namespace cimsim {

struct CsvRow {
  /// Where the row starts, from 1.
  Count line = 0;
  /// Without padding, and without the empty cells that end the row.
  std::vector<std::string> cells;

  /// Empty past the last cell.
  std::string_view cell(std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
};

/// Reads RFC 4180 as spreadsheets and people write it: with commas, semicolons or tabs, an
/// optional "sep=" line, padded cells and blank rows. Throws InputError for a broken quote.
class CsvReader {
 public:
  static CsvReader read_file(const std::filesystem::path& path);
  /// `text` is UTF-8 with "\n". `source` stands for the file's name in messages.
  CsvReader(std::string text, std::string source);

  /// The next row that has any text.
  std::optional<CsvRow> next();
  /// "layers.csv:14"
  std::string place(const CsvRow& row) const;
  char separator() const { return separator_; }

 private:
  std::string read_cell(const CsvRow& row);
  std::string read_quoted(const CsvRow& row);

  std::string text_;
  std::string source_;
  char separator_ = ',';
  std::size_t position_ = 0;
  Count line_ = 1;
};

/// `text` as one cell, which a spreadsheet will not take for a formula.
std::string csv_text_cell(std::string_view text);

}  // namespace cimsim

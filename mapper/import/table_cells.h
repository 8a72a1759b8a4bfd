#pragma once

#include <string>
#include <string_view>

#include "common/csv.h"

// What the readers of layer tables share.

namespace cimsim {

/// A row with one cell of text, or one that starts with '#'.
bool is_title_or_comment(const CsvRow& row);
std::string_view without_comment(std::string_view cell);

/// A whole number from 1 to 2^48. `title` names the column in the error.
Count read_size_cell(const CsvRow& row, std::size_t column, std::string_view title,
                     const std::string& place);

}  // namespace cimsim

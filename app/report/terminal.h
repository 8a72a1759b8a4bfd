#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/report/table.h"

namespace cimsim {

/// Three significant digits, without an exponent: "0.0421", "17.1", "1,204".
std::string rounded(double value);
/// With a decimal prefix: (0.0042, "s") gives "4.20 ms".
std::string with_prefix(double value, std::string_view unit);
/// A capacity, in powers of 1024: "256 KiB".
std::string capacity_text(Bytes size);
/// Never rounds a part to none or to all: "4.2%", "42%", "99.6%", "under 0.1%".
std::string percent(double fraction);
/// Without the control characters that would break a line or steer a terminal.
std::string printable(std::string_view text);
/// A long list of names, joined by ';', keeps its two ends.
std::string shortened_list(const std::string& names);

/// To standard error; `kind` is such as "note" or "warning".
void tell(std::string_view kind, const std::vector<std::string>& messages);

using TextRows = std::vector<std::vector<std::string>>;

/// Lines of aligned cells. `alignment` has an 'l' or an 'r' for each column.
std::string aligned(const TextRows& rows, std::string_view alignment);

/// Any table for a person to read. A lone row is shown as one line for each column.
std::string terminal_table(const Table& table);

}  // namespace cimsim

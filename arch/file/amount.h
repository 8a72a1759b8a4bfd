#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/yaml.h"

// Numbers with units, as text.

namespace cimsim {

enum class Dimension {
  none,
  cycles,
  size,
  frequency,
  time,
  energy,
  power,
  area,
  voltage,
  length,
  rate,
  temperature,
  resistance,
  age
};

/// How reports give amounts of a dimension.
struct ReportUnit {
  std::string_view symbol;
  std::string_view column_suffix;
  double per_base_unit = 1;
};

ReportUnit report_unit(Dimension dimension);

/// Every spelling of the dimension's units.
std::vector<std::string_view> unit_names(Dimension dimension);
/// Whether a number without a unit can mean only one thing.
bool takes_bare_number(Dimension dimension);

/// With the unit that suits its size, such as "256 KiB". Reads back exactly.
std::string format_amount(double amount, Dimension dimension);

/// In the dimension's base unit. Throws InputError.
double read_amount(const YamlNode& node, Dimension dimension);

/// `number` of one unit in another; nothing unless both are units of one dimension.
std::optional<double> convert_unit(double number, std::string_view from, std::string_view to);

}  // namespace cimsim

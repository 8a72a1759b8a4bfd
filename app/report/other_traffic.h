#pragma once

#include <string>
#include <vector>

#include "app/report/table.h"
#include "driver/pricing.h"

namespace cimsim {

/// The columns of the other masters on the DDR. They are zero on a chip without any.
/// `starve` says that they miss their rate in some part of the time.
void add_other_traffic(Row& row, const OtherPrice& others, bool starve = false);

/// Adds a warning if they do not get their rate.
void warn_of_other_traffic(std::vector<std::string>& warnings, const DdrSpec& ddr,
                           const OtherPrice& others, std::string_view when = "");

}  // namespace cimsim

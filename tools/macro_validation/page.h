#pragma once

#include <string>
#include <vector>

#include "tools/macro_validation/silicon.h"

namespace cimsim {

/// The text of docs/validation/macros.md. `left_out` is what leave_one_paper_out gives.
std::string validation_page(const SiliconPoints& survey, const std::vector<double>& left_out,
                            const std::vector<SiliconPoints>& chips);

}  // namespace cimsim

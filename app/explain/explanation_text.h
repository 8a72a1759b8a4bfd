#pragma once

#include "app/explain/explanation.h"

namespace cimsim {

/// The explanation for a person to read. `tables` are its own.
std::string explanation_text(const Explanation& explanation, const std::vector<Table>& tables);

}  // namespace cimsim

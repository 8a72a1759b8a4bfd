#pragma once

#include <string_view>
#include <vector>

#include "arch/file/amount.h"
#include "arch/file/applies.h"
#include "arch/spec/cost.h"

namespace cimsim {

struct CostInfo {
  Cost cost;
  std::string_view key;
  Dimension dimension;
  std::string_view help;
  std::string_view source;  ///< of the figure that cimsim derives
  Applies applies = Applies::always;
};

/// In the order of Cost.
const std::vector<CostInfo>& cost_table();

inline const CostInfo& cost_info(Cost cost) { return cost_table()[static_cast<std::size_t>(cost)]; }

}  // namespace cimsim

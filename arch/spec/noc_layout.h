#pragma once

#include <algorithm>
#include <cmath>

#include "arch/spec/arch.h"

namespace cimsim {

/// Where the cores sit. In a mesh the SRAM lies across the middle of a square of cores, and each
/// column leads away from it on both sides: these half columns are the spokes. A link carries
/// `noc.width` each way. A bus is one spoke, one hop long, that both directions share.
class NocLayout {
 public:
  explicit NocLayout(const Arch& arch) : bus_(arch.noc.topology == Topology::bus) {
    const auto side =
        static_cast<Count>(std::ceil(std::sqrt(static_cast<double>(arch.core.count))));
    spokes_ = bus_ ? 1 : std::min(arch.core.count, 2 * side);
  }

  bool is_bus() const { return bus_; }
  Count spokes() const { return spokes_; }
  Count spoke(Count core) const { return core % spokes_; }
  Count hops(Count core) const { return bus_ ? 1 : 1 + core / spokes_; }

 private:
  bool bus_;
  Count spokes_ = 1;
};

}  // namespace cimsim

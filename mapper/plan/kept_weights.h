#pragma once

#include <map>
#include <string>

#include "mapper/plan/assignment.h"

namespace cimsim {

/// What one plan keeps on chip, by the names of its operators, so that the same network at other
/// sizes can run without writing a cell anew.
struct KeptWeights {
  struct Layer {
    int kind = 0;
    Placement placement;

    friend bool operator==(const Layer&, const Layer&) = default;
  };

  std::map<std::string, Layer> resident;
  std::map<int, Residency::Reserved> reserved;
  std::map<int, KindUse> uses;
  std::map<std::string, int> warm;             ///< with the memory that their tensors stay in
  std::map<int, Bits> warm_constants;          ///< their size in each memory, with idle experts
  std::map<std::string, Bits> constant_sizes;  ///< of each of those tensors alone
  Bytes resident_size;

  friend bool operator==(const KeptWeights&, const KeptWeights&) = default;
};

}  // namespace cimsim

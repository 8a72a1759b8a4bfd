#include "arch/spec/core_kinds.h"

#include <algorithm>

namespace cimsim {

CoreKinds::CoreKinds(const Arch& arch) : kinds_(arch.named_kinds.begin(), arch.named_kinds.end()) {
  if (kinds_.empty()) {
    kinds_.push_back({std::string(kOnlyKindName), arch.core, arch.macro, arch.overrides});
  }
  for (const CoreKind& kind : kinds_) first_cores_.push_back(cores() + kind.core.count);
}

bool CoreKinds::has_alike(Count first, Count cores) const {
  return first >= 0 && cores >= 1 && first < this->cores() &&
         first + cores <= first_cores_[kind_of(first) + 1];
}

int CoreKinds::kind_of(Count core) const {
  return static_cast<int>(std::ranges::upper_bound(first_cores_, core) - first_cores_.begin()) - 1;
}

bool CoreKinds::any_local_sram() const {
  return std::ranges::any_of(
      kinds_, [](const CoreKind& kind) { return kind.core.local_sram.size > Bytes(0); });
}

Count CoreKinds::parameter_bits() const {
  Count bits = 0;
  for (const CoreKind& kind : kinds_) bits = std::max(bits, kind.core.accumulator_bits);
  return bits;
}

Arch with_only(Arch arch, const CoreKind& kind) {
  arch.core = kind.core;
  arch.macro = kind.macro;
  arch.overrides = kind.overrides;
  arch.named_kinds.clear();
  return arch;
}

}  // namespace cimsim

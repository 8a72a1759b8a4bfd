#pragma once

#include "arch/spec/arch.h"
#include "common/list.h"

namespace cimsim {

/// The name of the one kind of a chip that names none.
inline constexpr std::string_view kOnlyKindName = "core";

/// A chip's kinds of core. Cores are numbered through all kinds, in their order.
class CoreKinds {
 public:
  explicit CoreKinds(const Arch& arch);

  int count() const { return kinds_.count(); }
  const CoreKind& operator[](int kind) const { return kinds_[kind]; }
  Count first_core(int kind) const { return first_cores_[kind]; }
  /// Of all kinds together.
  Count cores() const { return first_cores_.back(); }
  /// Whether the chip has these consecutive cores, all of one kind.
  bool has_alike(Count first, Count cores) const;
  /// The chip must have the core.
  int kind_of(Count core) const;
  const CoreKind& at_core(Count core) const { return kinds_[kind_of(core)]; }

  bool any_local_sram() const;
  /// The width of a stored bias: that of the widest accumulator.
  Count parameter_bits() const;

 private:
  List<CoreKind> kinds_;
  List<Count> first_cores_{0};  ///< with one more, after the last kind
};

/// The same chip with only cores of this kind, which it does not name.
Arch with_only(Arch arch, const CoreKind& kind);

}  // namespace cimsim

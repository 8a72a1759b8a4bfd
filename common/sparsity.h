#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/units.h"

namespace cimsim {

/// N:M sparsity: of each `among` weights in a row, at most `kept` are not zero.
struct Sparsity {
  Count kept = 1;
  Count among = 1;

  bool is_dense() const { return kept == among; }
  /// Whether weights of this pattern have the other one too, as 1:4 has 2:4 and 2:4 has 4:8.
  bool implies(Sparsity other) const {
    if (among % other.among == 0) return kept <= other.kept;
    return other.among % among == 0 && kept * (other.among / among) <= other.kept;
  }
  /// "2:4", or "none".
  std::string text() const;
  friend bool operator==(const Sparsity&, const Sparsity&) = default;
};

inline constexpr std::string_view kSparsityForm =
    "none, or N:M with N below M and M at most 32, such as 2:4";

/// Nothing unless the text has kSparsityForm.
std::optional<Sparsity> parse_sparsity(std::string_view text);

}  // namespace cimsim

#include "common/sparsity.h"

#include "common/text.h"

namespace cimsim {

std::string Sparsity::text() const {
  return is_dense() ? "none" : std::to_string(kept) + ":" + std::to_string(among);
}

std::optional<Sparsity> parse_sparsity(std::string_view text) {
  constexpr Count kLongestRun = 32;
  if (lower_case(trim(text)) == "none") return Sparsity{};
  const std::vector<std::string> parts = split(text, ':');
  if (parts.size() != 2) return std::nullopt;
  const Count kept = parse_integer(trim(parts[0])).value_or(0);
  const Count among = parse_integer(trim(parts[1])).value_or(0);
  if (kept < 1 || kept >= among || among > kLongestRun) return std::nullopt;
  return Sparsity{kept, among};
}

}  // namespace cimsim

#pragma once

#include <string_view>
#include <vector>

namespace cimsim {

/// Gives any bytes to one reader. A refusal is an InputError; any other exception is a fault, such
/// as a result that lacks a property. It opens only bundled files and its own scratch folder.
struct FuzzTarget {
  std::string_view name;
  void (*read)(std::string_view bytes);

  /// False if the input was refused.
  bool accepts(std::string_view bytes) const;
};

const std::vector<FuzzTarget>& fuzz_targets();

}  // namespace cimsim

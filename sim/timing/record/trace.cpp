#include "sim/timing/record/trace.h"

#include <array>
#include <iterator>

namespace cimsim {

std::string_view name(CommandKind kind) {
  static constexpr std::array<std::string_view, 9> kNames{"launch", "allocate",      "load",
                                                          "store",  "write_weights", "multiply",
                                                          "vector", "release",       "join"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::string_view name_at(const std::vector<std::string>& names, int index) {
  if (index < 0 || index >= std::ssize(names)) return {};
  return names[static_cast<std::size_t>(index)];
}

}  // namespace cimsim

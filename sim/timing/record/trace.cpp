#include "sim/timing/record/trace.h"

#include <iterator>

namespace cimsim {

std::string_view name_at(const std::vector<std::string>& names, int index) {
  if (index < 0 || index >= std::ssize(names)) return {};
  return names[static_cast<std::size_t>(index)];
}

}  // namespace cimsim

#include "sim/reference/picks.h"

#include <algorithm>

namespace cimsim {

std::vector<Count> indices_of(const Range& range) {
  std::vector<Count> indices(static_cast<std::size_t>(range.count));
  Count next = range.start;
  for (Count& index : indices) {
    index = next;
    next += range.step;
  }
  return indices;
}

Picks picks_of(const Region& region) {
  Picks picks;
  for (const Range& range : region) picks.push_back(indices_of(range));
  return picks;
}

std::vector<Count> outer_sums(const std::vector<std::vector<Count>>& terms) {
  std::vector<Count> sums{0};
  for (const std::vector<Count>& inner : terms) {
    std::vector<Count> longer(sums.size() * inner.size());
    auto next = longer.begin();
    for (const Count outer : sums) {
      for (const Count term : inner) *next++ = outer + term;
    }
    sums = std::move(longer);
  }
  return sums;
}

std::vector<Count> positions_of(const Block& block, Picks picks) {
  if (std::ranges::any_of(picks, &std::vector<Count>::empty)) return {};
  int axis = 0;
  for (std::vector<Count>& indices : picks) {
    for (Count& index : indices) index = block.offset(axis, index);
    ++axis;
  }
  return outer_sums(picks);
}

std::vector<double> values_of(const Block& block, Picks picks) {
  const std::vector<Count> positions = positions_of(block, std::move(picks));
  std::vector<double> values(positions.size());
  const double* source = block.values().data();
  std::ranges::transform(positions, values.begin(), [source](Count at) { return source[at]; });
  return values;
}

}  // namespace cimsim

#include "mapper/graph/storage_addressing.h"

#include <limits>
#include <span>
#include <utility>

namespace cimsim {
namespace {

const AxisAddressing& axis_of(const Addressing& addressing, int axis) {
  return addressing.axes[static_cast<std::size_t>(axis)];
}

Count extent_of(std::span<const Digit> digits) {
  Count extent = 1;
  for (const Digit& digit : digits) extent *= digit.extent;
  return extent;
}

Count offset_of(std::span<const Digit> digits, Count number) {
  Count offset = 0;
  for (const Digit& digit : digits) {
    offset += number % digit.extent * digit.stride;
    number /= digit.extent;
  }
  return offset;
}

/// The largest lattice that starts at `number` and holds at most `count` numbers `step` apart.
Lattice leading_lattice(const std::vector<Digit>& digits, Count number, Count count, Count step) {
  Lattice lattice{.offset = offset_of(digits, number)};
  for (const Digit& digit : digits) {
    const Count value = number % digit.extent;
    const Count taken = std::min(count, ceil_div(digit.extent - value, step));
    lattice.digits.push_back({taken, digit.stride * step});
    if (taken * step != digit.extent || value >= step) break;
    number /= digit.extent;
    count /= taken;
    step = 1;
  }
  return lattice;
}

/// Takes the least significant digits, which count to `extent`, from `digits`.
std::optional<std::vector<Digit>> take_digits(std::vector<Digit>& digits, Count extent) {
  std::vector<Digit> taken;
  while (extent > 1) {
    Digit& lowest = digits.front();
    const Count part = std::min(extent, lowest.extent);
    if (extent % part != 0 || lowest.extent % part != 0) return std::nullopt;
    taken.push_back({part, lowest.stride});
    extent /= part;
    lowest = {lowest.extent / part, lowest.stride * part};
    if (lowest.extent == 1) digits.erase(digits.begin());
  }
  return taken;
}

bool place_run(const Addressing& source, const Shape& from, const Shape& to, const AxisRun& run,
               Addressing& result) {
  if (run.from.size() == 1 && run.to.size() == 1) {
    result.axes[static_cast<std::size_t>(run.to[0])] = axis_of(source, run.from[0]);
    return true;
  }
  std::vector<Digit> digits;
  for (const int axis : run.from) {
    const AxisAddressing& part = axis_of(source, axis);
    if (extent_of(part.digits) != from[axis]) return false;  // a ragged slice of a merged axis
    digits.insert(digits.begin(), part.digits.begin(), part.digits.end());
  }
  digits = coalesced(digits);
  for (std::size_t i = run.to.size(); i-- > 0;) {
    auto taken = take_digits(digits, to[run.to[i]]);
    if (!taken) return false;
    result.axes[static_cast<std::size_t>(run.to[i])].digits = std::move(*taken);
  }
  return true;
}

std::optional<Addressing> reshaped(const Addressing& source, const Shape& from, const Shape& to) {
  Addressing result = source;
  result.axes.assign(static_cast<std::size_t>(to.rank()), {});
  for (const AxisRun& run : matching_runs(from, to)) {
    if (!place_run(source, from, to, run, result)) return std::nullopt;
  }
  result.order = {};
  for (int axis = 0; axis < to.rank(); ++axis) result.order.push_back(axis);
  std::ranges::sort(result.order, std::greater{}, [&](int axis) {
    Count stride = std::numeric_limits<Count>::max();
    for (const Digit& digit : axis_of(result, axis).digits) stride = std::min(stride, digit.stride);
    return std::pair(stride, -axis);
  });
  return result;
}

Addressing transposed(const Addressing& source, const PerAxis<int>& permutation) {
  Addressing result = source;
  PerAxis<int> moved_to(permutation.rank());
  for (int axis = 0; axis < permutation.rank(); ++axis) {
    result.axes[static_cast<std::size_t>(axis)] = axis_of(source, permutation[axis]);
    moved_to[permutation[axis]] = axis;
  }
  for (int& axis : result.order) axis = moved_to[axis];
  return result;
}

}  // namespace

std::vector<AxisRun> matching_runs(const Shape& from, const Shape& to) {
  std::vector<AxisRun> runs;
  AxisRun run;
  Count from_size = 1;
  Count to_size = 1;
  for (int i = 0, j = 0; i < from.rank() || j < to.rank();) {
    if (j == to.rank() || (i < from.rank() && from_size <= to_size)) {
      if (from[i] > 1) run.from.push_back(i);
      from_size *= from[i++];
    } else {
      if (to[j] > 1) run.to.push_back(j);
      to_size *= to[j++];
    }
    if (from_size == to_size && !run.from.empty()) runs.push_back(std::exchange(run, {}));
  }
  return runs;
}

std::vector<Digit> coalesced(const std::vector<Digit>& digits) {
  std::vector<Digit> result;
  for (const Digit& digit : digits) {
    if (digit.extent == 1) continue;
    if (!result.empty() && result.back().extent * result.back().stride == digit.stride) {
      result.back().extent *= digit.extent;
    } else {
      result.push_back(digit);
    }
  }
  return result;
}

std::vector<Lattice> lattices(const AxisAddressing& axis, const Range& range) {
  std::vector<Lattice> result;
  const Count step = axis.step * range.step;
  for (Count done = 0; done < range.count; done += extent_of(result.back().digits)) {
    const Count number = axis.start + range.start * axis.step + done * step;
    result.push_back(leading_lattice(axis.digits, number, range.count - done, step));
  }
  return result;
}

Addressing packed(const Shape& shape, const PerAxis<int>& order) {
  Addressing result{.order = order};
  result.axes.resize(static_cast<std::size_t>(shape.rank()));
  Count stride = 1;
  for (int i = shape.rank() - 1; i >= 0; --i) {
    result.axes[static_cast<std::size_t>(order[i])].digits = coalesced({{shape[order[i]], stride}});
    stride *= shape[order[i]];
  }
  return result;
}

Addressing sliced(const Addressing& source, const Region& region) {
  Addressing result = source;
  for (int i = 0; i < region.rank(); ++i) {
    AxisAddressing& axis = result.axes[static_cast<std::size_t>(i)];
    axis.start += region[i].start * axis.step;
    axis.step *= region[i].step;
    const Lattice lattice = leading_lattice(axis.digits, axis.start, region[i].count, axis.step);
    if (extent_of(lattice.digits) == region[i].count) {
      result.offset += lattice.offset;
      axis = {.digits = coalesced(lattice.digits)};
    }
  }
  return result;
}

std::optional<Addressing> viewed(const Addressing& source, const Shape& from, const Shape& to,
                                 const View& view) {
  if (view.kind == View::Kind::transpose) return transposed(source, view.permutation);
  if (view.kind == View::Kind::slice) return sliced(source, view.slice);
  return reshaped(source, from, to);
}

}  // namespace cimsim

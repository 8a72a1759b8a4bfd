#include <span>

#include "mapper/graph/storage_addressing.h"

namespace cimsim {
namespace {

/// StridedRuns in elements from the start of a block.
struct ElementRuns {
  Count offset = 0;
  Count length = 1;
  Count runs = 1;
  Count stride = 0;
};

void repeat(const ElementRuns& first, std::span<const Digit> digits,
            std::vector<ElementRuns>& runs) {
  if (digits.empty()) {
    runs.push_back(first);
    return;
  }
  ElementRuns next = first;
  for (Count i = 0; i < digits.back().extent; ++i, next.offset += digits.back().stride) {
    repeat(next, digits.first(digits.size() - 1), runs);
  }
}

void append_lattice(Lattice lattice, std::vector<ElementRuns>& runs) {
  std::ranges::sort(lattice.digits, {}, &Digit::stride);
  const std::vector<Digit> digits = coalesced(lattice.digits);
  std::span rest(digits);
  ElementRuns first{.offset = lattice.offset};
  if (!rest.empty() && rest.front().stride == 1) {
    first.length = rest.front().extent;
    rest = rest.subspan(1);
  }
  if (!rest.empty()) {
    first.runs = rest.front().extent;
    first.stride = rest.front().stride;
    rest = rest.subspan(1);
  }
  repeat(first, rest, runs);
}

/// Appends the runs of every way to extend `chosen` by a lattice of each axis from `axis` on.
void append_products(const Addressing& addressing, const Region& region, int axis,
                     const Lattice& chosen, std::vector<ElementRuns>& runs) {
  if (axis == region.rank()) {
    append_lattice(chosen, runs);
    return;
  }
  for (Lattice& lattice : lattices(addressing.axes[static_cast<std::size_t>(axis)], region[axis])) {
    lattice.offset += chosen.offset;
    lattice.digits.insert(lattice.digits.end(), chosen.digits.begin(), chosen.digits.end());
    append_products(addressing, region, axis + 1, lattice, runs);
  }
}

Count scattered_row(Count row, Count table_rows) {
  auto mixed = static_cast<std::uint64_t>(row + 1) * 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ (mixed >> 31U)) * 0xBF58476D1CE4E5B9U;
  return static_cast<Count>((mixed ^ (mixed >> 29U)) % static_cast<std::uint64_t>(table_rows));
}

Count byte_address(const Addressing& addressing, Count offset) {
  if (addressing.table_rows > 0) {
    const Count pitch = addressing.row_length + 1;
    offset = scattered_row(offset / pitch, addressing.table_rows) * addressing.row_length +
             offset % pitch;
  }
  return addressing.address + offset * addressing.bits / 8;
}

/// Appends one run, as a further repetition of the last entry from `first` on where it is one.
void append_run(Count address, Bytes run, std::size_t first, std::vector<StridedRuns>& runs) {
  if (run == Bytes(0)) return;
  if (runs.size() > first && runs.back().run == run && address > runs.back().address) {
    StridedRuns& last = runs.back();
    if (last.runs == 1) last.stride = address - last.address;
    if (address == last.address + last.runs * last.stride) {
      ++last.runs;
      return;
    }
  }
  runs.push_back({address, run});
}

}  // namespace

RunFinder::RunFinder(Addressing addressing) : addressing_(std::move(addressing)) {
  int axis = 0;
  for (const AxisAddressing& each : addressing_.axes) {
    Count place_value = 1;
    for (const Digit& digit : each.digits) {
      digits_.push_back({digit, axis, place_value, each.step});
      place_value *= digit.extent;
    }
    ++axis;
  }
  std::ranges::sort(digits_, {}, [](const SortedDigit& each) { return each.digit.stride; });
}

// Part of a merged axis is taken to begin where all its digits are zero. Where it ends within a
// digit's step, `append` gives that rest runs of its own; `with_rest` joins them to the others.
Digit RunFinder::usual_run(const Region& region, bool with_rest) const {
  Count length = 1;
  for (const auto& [digit, axis, place_value, axis_step] : digits_) {
    const Range& range = region[axis];
    if (range.count == 1) continue;
    const Count step = range.step * axis_step;
    Count count = range.count;
    Count digit_step = step;
    if (place_value != 1) {
      count = std::min(count, with_rest ? (count - 1) * step / place_value + 1
                                        : std::max<Count>(count * step / place_value, 1));
      digit_step = std::max<Count>(step / place_value, 1);
    }
    if (count == 1 || digit_step >= digit.extent) continue;
    if (digit.stride * digit_step != length) return {length, digit.stride * digit_step};
    length *= std::min(count, digit_step == 1 ? digit.extent : ceil_div(digit.extent, digit_step));
  }
  return {length, length};
}

Bytes RunFinder::bytes(const Region& region) const {
  const Count count = elements(region);
  const Count bits = addressing_.bits;
  if (bits % 8 == 0 || count == 0) return Bytes(count * (bits / 8));
  const Count length = usual_run(region, true).extent;
  return to_bytes(Bits(length * bits)) * (count / length) + to_bytes(Bits(count % length * bits));
}

RunShape RunFinder::shape(const Region& region) const {
  const Count count = elements(region);
  if (count == 0) return {.runs = 0, .run = Bytes(0), .stride = 0};
  const Digit usual = usual_run(region, false);
  return {.runs = ceil_div(count, usual.extent),
          .run = to_bytes(Bits(std::min(count, usual.extent) * addressing_.bits)),
          .stride = to_bytes(Bits(usual.stride * addressing_.bits)).value()};
}

void RunFinder::append(const Region& region, std::vector<StridedRuns>& runs) const {
  const Count count = elements(region);
  if (count == 0) return;
  std::vector<ElementRuns> found;
  append_products(addressing_, region, 0, {.offset = addressing_.offset}, found);

  const Count bits = addressing_.bits;
  const Bytes total = bytes(region);
  Bytes rounded;
  bool even = addressing_.table_rows == 0;
  for (const ElementRuns& each : found) {
    rounded += to_bytes(Bits(each.length * bits)) * each.runs;
    even = even && each.stride * bits % 8 == 0;
  }
  if (even && rounded == total) {
    for (const ElementRuns& each : found) {
      runs.push_back({byte_address(addressing_, each.offset), to_bytes(Bits(each.length * bits)),
                      each.runs, each.stride * bits / 8});
    }
    return;
  }
  // Runs are listed one by one. Where sub-byte elements fall into other runs than the usual ones,
  // they share the bytes that the usual ones would take.
  const std::size_t first = runs.size();
  Count done = 0;
  for (const ElementRuns& each : found) {
    for (Count i = 0; i < each.runs; ++i, done += each.length) {
      const Bytes share(scale(total.value(), done + each.length, count) -
                        scale(total.value(), done, count));
      append_run(byte_address(addressing_, each.offset + i * each.stride),
                 rounded == total ? to_bytes(Bits(each.length * bits)) : share, first, runs);
    }
  }
}

}  // namespace cimsim

#include "sim/reference/kernels.h"

#include <cmath>

#include "common/text.h"

namespace cimsim {
namespace {

/// Repeats each value `inner` times, and all of that `outer` times.
std::vector<double> repeated(std::vector<double> values, Count outer, Count inner) {
  if (outer == 1 && inner == 1) return values;
  std::vector<double> all;
  all.reserve(values.size() * static_cast<std::size_t>(outer * inner));
  for (Count round = 0; round < outer; ++round) {
    for (const double value : values) all.insert(all.end(), static_cast<std::size_t>(inner), value);
  }
  return all;
}

Count elements_between(const Region& region, int begin, int end) {
  Count total = 1;
  for (int axis = begin; axis < end; ++axis) total *= region[axis].count;
  return total;
}

}  // namespace

const Block& Call::block(int index) const {
  const auto slot = static_cast<std::size_t>(index);
  if (slot >= operands.size() || operands[slot] == nullptr || operands[slot]->values().empty()) {
    throw MissingElement(excerpt(input(index).name) + " is read, but none of it is there");
  }
  return *operands[slot];
}

PerAxis<Count> Call::integers(const std::string& name) const {
  PerAxis<Count> numbers;
  for (const Count number : std::get<std::vector<Count>>(op.attributes.at(name))) {
    numbers.push_back(number);
  }
  return numbers;
}

PerAxis<int> Call::axes(const std::string& name) const {
  PerAxis<int> list;
  for (const Count number : integers(name)) list.push_back(static_cast<int>(number));
  return list;
}

std::pair<PerAxis<Count>, PerAxis<Count>> Call::padding() const {
  const auto& both = std::get<std::vector<Count>>(op.attributes.at("pad"));
  std::pair<PerAxis<Count>, PerAxis<Count>> halves;
  for (std::size_t i = 0; i < both.size(); ++i) {
    (2 * i < both.size() ? halves.first : halves.second).push_back(both[i]);
  }
  return halves;
}

std::vector<double> Call::broadcast(int index, const Region& outputs) const {
  if (block(index).region() == outputs && input(index).shape == result().shape)
    return {block(index).values().begin(), block(index).values().end()};
  const Shape& shape = input(index).shape;
  const int missing = outputs.rank() - shape.rank();
  Picks picks;
  for (int own = 0; own < shape.rank(); ++own) {
    const Range& range = outputs[own + missing];
    picks.push_back(indices_of(shape[own] == 1 ? Range{0, range.count, 0} : range));
  }
  return repeated(values_of(block(index), picks), elements_between(outputs, 0, missing), 1);
}

std::vector<double> Call::along(int index, int axis, const Region& outputs) const {
  return repeated(values_of(block(index), {indices_of(outputs[axis])}),
                  elements_between(outputs, 0, axis),
                  elements_between(outputs, axis + 1, outputs.rank()));
}

Count as_index(double value, Count extent) {
  if (!std::isfinite(value)) return 0;
  const auto index = static_cast<Count>(std::fmod(std::round(value), static_cast<double>(extent)));
  return index < 0 ? index + extent : index;
}

}  // namespace cimsim

#include "sim/reference/block.h"

#include <fmt/core.h>

#include "common/text.h"

namespace cimsim {
namespace {

[[noreturn]] void report_missing(const Block& block, const std::string& what) {
  throw MissingElement(fmt::format("{} of {} is read, but only {} is there", what,
                                   excerpt(block.name()), to_string(block.region())));
}

[[noreturn]] void report_missing(const Block& block, const Index& index) {
  report_missing(block, "element " + index_text(index));
}

}  // namespace

std::string index_text(const Index& index) {
  std::string text;
  for (const Count each : index) text += (text.empty() ? "" : ", ") + std::to_string(each);
  return "[" + text + "]";
}

bool contains(const Region& region, const Index& index) {
  if (index.rank() != region.rank()) return false;
  for (int axis = 0; axis < index.rank(); ++axis) {
    if (place_in(region[axis], index[axis]) == kNotInRange) return false;
  }
  return true;
}

Block::Block(std::string name, const Region& region, double fill)
    : Block(std::move(name), region,
            std::vector<double>(static_cast<std::size_t>(elements(region)), fill)) {}

Block::Block(std::string name, const Region& region, std::vector<double> values)
    : name_(std::move(name)), region_(region), strides_(region.rank()), values_(std::move(values)) {
  ensure(std::ssize(values_) == elements(region), "a block's values do not fill its region");
  Count stride = 1;
  for (int axis = region.rank() - 1; axis >= 0; --axis) {
    strides_[axis] = stride;
    stride *= region[axis].count;
  }
}

std::size_t Block::position(const Index& index) const {
  if (index.rank() != region_.rank()) report_missing(*this, index);
  Count total = 0;
  for (int axis = 0; axis < index.rank(); ++axis) {
    const Count place = place_in(region_[axis], index[axis]);
    if (place == kNotInRange) report_missing(*this, index);
    total += place * strides_[axis];
  }
  return static_cast<std::size_t>(total);
}

Count Block::offset(int axis, Count index) const {
  const Count place = values_.empty() ? kNotInRange : place_in(region_[axis], index);
  if (place == kNotInRange) report_missing(*this, fmt::format("index {} on axis {}", index, axis));
  return place * strides_[axis];
}

}  // namespace cimsim

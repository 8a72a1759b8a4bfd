#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "mapper/graph/region.h"

namespace cimsim {

/// The position of an element in its tensor.
using Index = PerAxis<Count>;

/// "[0, 3, 5, 5]"
std::string index_text(const Index& index);

inline constexpr Count kNotInRange = -1;

/// How many of the range's indices come before this one, or kNotInRange.
inline Count place_in(const Range& range, Count index) {
  Count place = index - range.start;
  if (range.step != 1) {
    if (place % range.step != 0) return kNotInRange;
    place /= range.step;
  }
  return place >= 0 && place < range.count ? place : kNotInRange;
}

bool contains(const Region& region, const Index& index);

/// Something read an element of a tensor that its block does not hold.
class MissingElement : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The values of part of a tensor, row-major, addressed in the tensor's coordinates.
class Block {
 public:
  Block() = default;
  /// `name` is the tensor's, for messages.
  Block(std::string name, const Region& region, double fill = 0);
  Block(std::string name, const Region& region, std::vector<double> values);

  const std::string& name() const { return name_; }
  const Region& region() const { return region_; }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }

  bool holds(const Index& index) const { return contains(region_, index); }
  /// These throw MissingElement.
  double at(const Index& index) const { return values_[position(index)]; }
  double& at(const Index& index) { return values_[position(index)]; }
  /// One axis's term of an element's position in `values`, so that loops can tabulate it.
  Count offset(int axis, Count index) const;

 private:
  std::size_t position(const Index& index) const;

  std::string name_;
  Region region_;
  PerAxis<Count> strides_;
  std::vector<double> values_;
};

/// A block for each of an operator's inputs. One that a call does not read may be empty or null.
using Operands = std::span<const Block* const>;

/// Calls `visit(index)` for each element of the region, in row-major order.
template <class Visit>
void for_each_index(const Region& region, Visit visit) {
  Index index;
  for (const Range& range : region) index.push_back(range.start);
  for (Count left = elements(region); left > 0; --left) {
    visit(static_cast<const Index&>(index));
    for (int axis = region.rank() - 1; axis >= 0; --axis) {
      const Range& range = region[axis];
      index[axis] += range.step;
      if (index[axis] < range.start + range.count * range.step) break;
      index[axis] = range.start;
    }
  }
}

}  // namespace cimsim

#pragma once

#include <cstddef>
#include <vector>

#include "common/units.h"

namespace cimsim {

/// A queue that allocates only when it grows longer than it has ever been.
template <class T>
class Ring {
 public:
  Count size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T& operator[](Count index) const { return items_[position(index)]; }

  void push(const T& item) {
    if (size_ > mask_) grow();
    items_[position(size_++)] = item;
  }
  /// Quickest near the front.
  void remove(Count index) {
    for (; index > 0; --index) items_[position(index)] = (*this)[index - 1];
    ++front_;
    --size_;
  }

 private:
  std::size_t position(Count index) const {
    return static_cast<std::size_t>((front_ + index) & mask_);
  }
  /// Two copies end to end hold the queue in order from any starting point.
  [[gnu::noinline]] void grow() {
    const std::vector<T> copy = items_;
    items_.insert(items_.end(), copy.begin(), copy.end());
    mask_ = 2 * mask_ + 1;
  }

  std::vector<T> items_ = std::vector<T>(1);
  Count mask_ = 0;  ///< the capacity, a power of two, less one
  Count front_ = 0;
  Count size_ = 0;
};

}  // namespace cimsim

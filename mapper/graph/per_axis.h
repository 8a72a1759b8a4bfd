#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <utility>

#include "common/error.h"

namespace cimsim {

inline constexpr int kMaxRank = 8;

/// One value for each axis of a tensor, stored inline because regions are made by the million.
template <class T>
class PerAxis {
 public:
  using value_type = T;

  PerAxis() = default;
  explicit PerAxis(int rank, const T& value = T{}) {
    for (int axis = 0; axis < rank; ++axis) push_back(value);
  }
  PerAxis(std::initializer_list<T> values) {
    for (const T& value : values) push_back(value);
  }

  int rank() const { return rank_; }
  void push_back(const T& value) {
    ensure(rank_ < kMaxRank, "a tensor has too many axes");
    (*this)[rank_++] = value;
  }

  T& operator[](int axis) { return values_[static_cast<std::size_t>(axis)]; }
  const T& operator[](int axis) const { return values_[static_cast<std::size_t>(axis)]; }
  T* begin() { return values_.data(); }
  T* end() { return values_.data() + rank_; }
  const T* begin() const { return values_.data(); }
  const T* end() const { return values_.data() + rank_; }

  friend bool operator==(const PerAxis& a, const PerAxis& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }
  /// For the keys of common/cache.h.
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const PerAxis& values) {
    for (const T& value : values) hash = Hash::combine(std::move(hash), value);
    return Hash::combine(std::move(hash), values.rank_);
  }

 private:
  std::array<T, kMaxRank> values_{};
  int rank_ = 0;
};

}  // namespace cimsim

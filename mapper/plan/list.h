#pragma once

#include <cstddef>
#include <vector>

namespace cimsim {

/// A vector that takes the mapper's indices, which are signed so that kNone can be one.
template <class T>
class List : public std::vector<T> {
  using Base = std::vector<T>;

 public:
  using Base::Base;

  int count() const { return static_cast<int>(Base::size()); }
  T& operator[](int index) { return Base::data()[index]; }
  const T& operator[](int index) const { return Base::data()[index]; }
};

}  // namespace cimsim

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
  // Both go through the vector's own operator, which checks the index in a sanitizer build.
  T& operator[](int index) { return Base::operator[](static_cast<std::size_t>(index)); }
  const T& operator[](int index) const { return Base::operator[](static_cast<std::size_t>(index)); }
};

}  // namespace cimsim

#pragma once

#include <vector>

#include "common/split_mix.h"
#include "common/units.h"

namespace cimsim {

/// Names one random draw by its place, so that no draw depends on the order of the work.
class NoiseKey {
 public:
  explicit constexpr NoiseKey(std::uint64_t bits) : bits_(bits) {}

  /// That of a part of this place.
  constexpr NoiseKey operator[](Count part) const {
    return NoiseKey(split_mix(bits_, static_cast<std::uint64_t>(part)));
  }

  /// From 0 up to 1.
  double uniform() const { return static_cast<double>(bits_ >> 11U) * 0x1p-53; }
  /// Up to `kNormalsAtOnce` independent draws of mean 0 and deviation 1.
  template <class Real>
  const Real* normals() const {
    static const std::vector<Real> table(normal_table().begin(), normal_table().end());
    return &table[bits_ % kNormals];
  }
  double normal() const { return *normals<float>(); }

  static constexpr std::size_t kNormalsAtOnce = 64;

 private:
  /// A bit-serial run takes a billion draws, so they are looked up, not computed.
  static constexpr std::size_t kNormals = std::size_t{1} << 18U;
  static const std::vector<float>& normal_table();

  std::uint64_t bits_;
};

}  // namespace cimsim

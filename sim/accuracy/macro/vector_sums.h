#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/units.h"
#include "sim/accuracy/macro/converter.h"

// The loops that take the time, in the vector instructions that the processor has. Each column is
// summed in the order of its rows, so the results are the same with any of them.

namespace cimsim {

/// Matrices are padded to whole blocks of columns, and cut into panels that stay in the cache.
inline constexpr Count kBlockColumns = 8;
inline constexpr Count kPanelColumns = 64;
/// Whole-number cells take a byte each, so their panels are wider and have whole vectors.
inline constexpr Count kByteBlockColumns = 32;
inline constexpr Count kBytePanelColumns = 256;

struct Drive {
  std::uint32_t row = 0;
  float level = 0;
};

/// Input vectors, each as a list of its elements that are not zero.
class Drives {
 public:
  /// Starts again, with room for so many drives.
  void reset(Count room) {
    if (std::ssize(drives_) <= room) drives_.resize(to_index(room) + 1);
    ends_.clear();
  }
  /// Adds a list of those indices below `count` that are `driven`, with their `row` and `level`.
  template <class Driven, class Row, class Level>
  void add_list(std::size_t count, const Driven& driven, const Row& row, const Level& level) {
    Drive* next = drives_.data() + (ends_.empty() ? 0 : ends_.back());
    for (std::size_t index = 0; index < count; ++index) {
      // Zeros come at random, so a branch would cost more than the stores.
      const bool is_kept = driven(index);
      next->level = level(index);
      next->row = row(index);
      next += is_kept ? 1 : 0;
    }
    ends_.push_back(static_cast<std::size_t>(next - drives_.data()));
  }

  std::size_t list_count() const { return ends_.size(); }
  std::span<const Drive> list(std::size_t index) const {
    return {drives_.data() + (index == 0 ? 0 : ends_[index - 1]), drives_.data() + ends_[index]};
  }

 private:
  std::vector<Drive> drives_;
  std::vector<std::size_t> ends_;
};

/// Some columns of a matrix, row-major.
template <class Real>
struct ColumnPanel {
  Count width = 0;
  std::vector<Real> values;
};

/// Writes a row of `width` sums for each list.
void sum_rows(const ColumnPanel<float>& panel, const Drives& drives, float* sums);
void sum_rows(const ColumnPanel<double>& panel, const Drives& drives, double* sums);

/// For drives that are all at level 1. No cell exceeds `largest` in size, and no sum 16 bits.
void sum_rows(const ColumnPanel<std::int8_t>& panel, Count largest, const Drives& drives,
              std::int16_t* sums);

/// Adds √variance × draw to each sum. Each row of sums has its own draws.
void add_noise(std::span<const float* const> draws, Count width, const float* variances,
               float* sums);
void add_noise(std::span<const double* const> draws, Count width, const double* variances,
               double* sums);

/// One block of a panel's columns, whose sums are on their way to the totals.
struct BlockReadout {
  Converter adc;
  double place = 1;                     ///< of a code
  std::span<const double> step_places;  ///< of each vector's rows of sums
  Count vectors = 0;
  Count sums_stride = 0;
  Count totals_stride = 0;
};

/// Adds each vector's converted sums, with their places, to its totals. Returns how many clipped.
Count convert_block(const BlockReadout& block, const float* sums, double* totals);
Count convert_block(const BlockReadout& block, const double* sums, double* totals);
Count convert_block(const BlockReadout& block, const std::int16_t* sums, double* totals);

}  // namespace cimsim

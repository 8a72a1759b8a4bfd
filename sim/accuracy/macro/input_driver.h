#pragma once

#include <optional>

#include "sim/accuracy/macro/row_group.h"

namespace cimsim {

/// The least and the greatest value that an operand takes in calibration, with zero between them.
struct ValueRange {
  double least = 0;
  double greatest = 0;

  double largest() const { return std::max(-least, greatest); }
  void add(const ValueRange& more) {
    *this = {std::min(least, more.least), std::max(greatest, more.greatest)};
  }
};

/// The model's own grid, if it has one that fits the bits. Otherwise one that covers that grid, or
/// else the calibrated range.
Grid grid_for(const std::optional<Grid>& stated, ValueRange range, Count bits, bool is_symmetric);

/// Turns a layer's inputs into the steps that drive its rows.
class InputDriver {
 public:
  InputDriver(const Grid& grid, const Arithmetic& arithmetic);

  const Grid& grid() const { return grid_; }
  const Coding& coding() const { return coding_; }
  Count shift() const { return shift_; }
  Count conversions() const { return std::ssize(places_); }
  /// The most that one row adds to a conversion, for each level of its cell.
  double largest_level() const;

  std::int32_t code_of(Count steps) const {
    return static_cast<std::int32_t>(coding_.unit == 1 ? steps + shift_ : (steps + shift_) / 2);
  }
  /// The bits with which the chip applies an input, and how many of them are 1.
  Count applied_bits() const { return on_wires_.bits; }
  Count ones(Count steps) const;

  /// `codes` has `rows` elements for each vector.
  void fill(std::span<const std::int32_t> codes, Count rows, InputSteps& steps) const;

 private:
  struct CodedRow {
    std::uint32_t row;
    std::uint32_t pattern;
    float sign;
  };

  void add_conversion(std::span<const CodedRow> rows, Count first_bit, InputSteps& steps) const;

  Grid grid_;
  Coding coding_;
  Count shift_ = 0;
  Coding on_wires_;  ///< differs where a digital macro's steps are summed as one
  Count wire_shift_ = 0;
  Count step_bits_;
  Count conversion_bits_;
  std::vector<double> places_;
  bool has_noise_;
  bool has_wires_;
};

}  // namespace cimsim

#include "sim/accuracy/macro/quantised_weights.h"

#include <bit>
#include <functional>

namespace cimsim {
namespace {

/// The grid of one column of the layer, in the rows with this number among those that share scales.
using GridChoice = std::function<Grid(const RealWeights::Matrix& matrix, Count part, Count column)>;

Coding usual_coding(const Arithmetic& arithmetic) {
  const Slicing& slicing = arithmetic.slicing;
  const Count bits = arithmetic.precision.weight_bits;
  if (slicing.signed_weights == SignedWeights::differential)
    return {Coding::Form::sign_magnitude, std::max<Count>(bits - 1, 1)};
  return unipolar_coding(bits, slicing.bits_per_cell * slicing.columns_per_conversion,
                         slicing.signed_weights == SignedWeights::twos_complement);
}

/// A pair has a column for each bit of the weight, though magnitudes seldom need the last.
void widen_for(Coding& coding, Count low, Count high) {
  if (coding.form != Coding::Form::sign_magnitude) return;
  const auto largest = static_cast<std::uint64_t>(std::max(-low, high));
  coding.bits = std::max(coding.bits, static_cast<Count>(std::bit_width(largest)));
}

class WeightQuantiser {
 public:
  WeightQuantiser(const RealWeights& weights, const Arithmetic& arithmetic)
      : weights_(weights),
        arithmetic_(arithmetic),
        bits_(arithmetic.precision.weight_bits),
        rows_(weights.matrices[0].values.rows()),
        columns_(weights.matrices[0].values.columns()),
        part_rows_(arithmetic.precision.scale_rows > 0 ? arithmetic.precision.scale_rows : rows_),
        parts_(ceil_div(rows_, part_rows_)) {}

  QuantisedWeights on(const Grid& grid) const {
    return *quantised(
        [&](const auto& /*matrix*/, Count /*part*/, Count /*column*/) { return grid; },
        coding_for(arithmetic_, grid), false);
  }

  QuantisedWeights calibrated() const {
    if (arithmetic_.precision.scales_columns || arithmetic_.precision.scale_rows > 0) {
      return *quantised(
          [this](const RealWeights::Matrix& matrix, Count part, Count column) {
            return grid_of(sizes_of(matrix, rows_of(part), {column, column + 1}, {}));
          },
          usual_coding(arithmetic_), false);
    }
    Sizes sizes;
    for (const RealWeights::Matrix& matrix : weights_.matrices)
      sizes = sizes_of(matrix, {0, rows_}, {0, columns_}, sizes);
    return on(grid_of(sizes));
  }

  /// A file has one scale, or one for each column, or one for each column and part in either order.
  std::optional<QuantisedWeights> as_stated() const {
    const Count count = std::ssize(weights_.stated_steps);
    const Count all_columns = weights_.matrices.back().first_column + columns_;
    std::vector<std::pair<Count, Count>> strides;
    if (count == 1) strides.emplace_back(0, 0);
    if (count == all_columns) strides.emplace_back(0, 1);
    if (count == all_columns * parts_ && parts_ > 1) strides = {{1, parts_}, {all_columns, 1}};
    for (const std::pair<Count, Count>& stride : strides) {
      std::optional<QuantisedWeights> result = quantised(
          [&](const RealWeights::Matrix& matrix, Count part, Count column) {
            column += matrix.first_column;
            double step =
                weights_.stated_steps[to_index(part * stride.first + column * stride.second)];
            if (!weights_.column_factors.empty()) step *= weights_.column_factors[to_index(column)];
            const Count top = (Count{1} << bits_) - 1;
            return Grid{step == 0 ? 1 : std::abs(step), -top, top, bits_ == 1};
          },
          usual_coding(arithmetic_), true);
      if (result) return result;
    }
    return std::nullopt;
  }

 private:
  struct Sizes {
    double largest = 0;
    double sum = 0;
    Count count = 0;
  };

  Interval rows_of(Count part) const {
    return {part * part_rows_, std::min((part + 1) * part_rows_, rows_)};
  }

  static Sizes sizes_of(const RealWeights::Matrix& matrix, Interval rows, Interval columns,
                        Sizes sizes) {
    for (Count row = rows.begin; row < rows.end; ++row) {
      for (Count column = columns.begin; column < columns.end; ++column) {
        const double size = std::abs(matrix.values.at(row, column));
        sizes = {std::max(sizes.largest, size), sizes.sum + size, sizes.count + 1};
      }
    }
    return sizes;
  }

  /// With a single bit, the mean magnitude gives the least error.
  Grid grid_of(const Sizes& sizes) const {
    return symmetric_grid(bits_ == 1 ? sizes.sum / static_cast<double>(sizes.count) : sizes.largest,
                          bits_);
  }

  /// Adds a column to the matrix's last part. False if `must_fit`, and its weights are off the
  /// grid.
  bool add_column(const PanelMatrix<float>& reals, Count column, const Grid& grid, bool must_fit,
                  QuantisedWeights& result) const {
    constexpr double kRoundingOfFloats = 0.01;
    PanelMatrix<std::int32_t>& codes = result.matrices.back().codes;
    ScaledRows& part = result.matrices.back().parts.back();
    Count low = 0;
    Count high = 0;
    Count sum = 0;
    for (Count row = part.rows.begin; row < part.rows.end; ++row) {
      const double real = reals.at(row, column);
      const Count steps = grid.nearest(real);
      if (must_fit && std::abs(real / grid.step - static_cast<double>(steps)) > kRoundingOfFloats)
        return false;
      codes.at(row, column) = static_cast<std::int32_t>(steps);
      low = std::min(low, steps);
      high = std::max(high, steps);
      sum += steps;
      result.zeros += steps == 0 ? 1 : 0;
      result.largest = std::max(result.largest, std::abs(real));
    }
    if (must_fit && !grid.is_binary && high - low >= Count{1} << bits_) return false;
    Coding& coding = result.coding;
    widen_for(coding, low, high);
    const Count shift = coding.shift_for(low, high);
    for (Count row = part.rows.begin; row < part.rows.end && shift != 0; ++row)
      codes.at(row, column) =
          static_cast<std::int32_t>((codes.at(row, column) + shift) / coding.unit);
    part.steps.push_back(grid.step);
    part.shifts.push_back(shift);
    part.sums.push_back(sum);
    return true;
  }

  std::optional<QuantisedWeights> quantised(const GridChoice& grid, const Coding& coding,
                                            bool must_fit) const {
    QuantisedWeights result{.coding = coding,
                            .has_stated_steps = must_fit,
                            .count = std::ssize(weights_.matrices) * rows_ * columns_};
    for (const RealWeights::Matrix& matrix : weights_.matrices) {
      result.matrices.push_back({{rows_, columns_}});
      for (Count part = 0; part < parts_; ++part) {
        result.matrices.back().parts.push_back({rows_of(part)});
        for (Count column = 0; column < columns_; ++column) {
          if (!add_column(matrix.values, column, grid(matrix, part, column), must_fit, result))
            return std::nullopt;
        }
      }
    }
    return result;
  }

  const RealWeights& weights_;
  const Arithmetic& arithmetic_;
  Count bits_;
  Count rows_;
  Count columns_;
  Count part_rows_;
  Count parts_;
};

}  // namespace

Coding coding_for(const Arithmetic& arithmetic, const Grid& grid) {
  Coding coding = usual_coding(arithmetic);
  widen_for(coding, grid.low, grid.high);
  return coding;
}

QuantisedWeights quantise_weights(const RealWeights& weights, const Arithmetic& arithmetic,
                                  const std::optional<Grid>& grid) {
  const WeightQuantiser quantiser(weights, arithmetic);
  if (grid) return quantiser.on(*grid);
  std::optional<QuantisedWeights> stated = quantiser.as_stated();
  return stated ? std::move(*stated) : quantiser.calibrated();
}

}  // namespace cimsim

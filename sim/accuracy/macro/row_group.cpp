#include "sim/accuracy/macro/row_group.h"

#include "sim/accuracy/macro/device.h"

namespace cimsim {
namespace {

/// What one slice of one weight adds to a sum for an input of 1, in units of its lowest level.
struct SliceState {
  double written = 0;
  double mean = 0;
  double variance = 0;
  double load = 0;  ///< the mean conductance of its columns, as a share of the highest
};

class SliceProgrammer {
 public:
  SliceProgrammer(const WeightSlices& slices, const CellErrors& errors)
      : slices_(slices),
        errors_(errors),
        top_level_(slices.top_level()),
        is_ideal_(errors == CellErrors{}) {}

  SliceState program(Count code, Interval bits, NoiseKey key) const {
    const bool is_pair = slices_.coding().form == Coding::Form::sign_magnitude;
    const Count pattern =
        (slices_.coding().pattern(code) >> bits.begin) & ((Count{1} << bits.size()) - 1);
    if (is_ideal_) return {.mean = static_cast<double>(is_pair && code < 0 ? -pattern : pattern)};
    const bool is_negative = is_pair && code < 0;
    SliceState state;
    double columns = 0;
    for (Count bit = 0; bit < bits.size(); bit += slices_.cell_bits(), ++columns) {
      const double level =
          static_cast<double>((pattern >> bit) & static_cast<Count>(top_level_)) / top_level_;
      const double worth = static_cast<double>(Count{1} << bit) * top_level_ / (1 - errors_.floor);
      add_device(state, is_negative ? 0 : level, worth, key[2 * bit]);
      if (is_pair) add_device(state, is_negative ? level : 0, -worth, key[2 * bit + 1]);
    }
    state.load /= columns;
    return state;
  }

 private:
  void add_device(SliceState& state, double level, double worth, NoiseKey key) const {
    const DeviceState device = program_device(errors_, level, key);
    state.written += worth * device.written;
    state.mean += worth * device.mean;
    state.variance += worth * worth * device.variance;
    state.load += device.mean;
  }

  const WeightSlices& slices_;
  const CellErrors& errors_;
  double top_level_;
  bool is_ideal_;
};

/// Slices lie side by side, each with all the columns in whole blocks. Cells are reals, or bytes
/// where they are ideal and each step applies a single bit.
template <class Real>
class ProgrammedRows final : public RowGroup {
 public:
  ProgrammedRows(const PanelMatrix<std::int32_t>& codes, Interval rows, const WeightSlices& slices,
                 const CellErrors& errors, NoiseKey key)
      : slices_(slices),
        columns_(codes.columns()),
        stride_(round_up(columns_, kBlockColumns)),
        means_(rows.size(), slices.count() * stride_) {
    if (errors.read.model != ErrorModel::none) variances_ = means_;
    if (errors.wire_rows > 0) loads_ = exposed_ = means_;
    const SliceProgrammer programmer(slices, errors);
    double written = 0;
    double drifted = 0;
    for (Count row = rows.begin; row < rows.end; ++row) {
      for (Count slice = 0; slice < slices.count(); ++slice) {
        const NoiseKey slice_key = key[row][slice];
        const Interval bits = slices.bits(slice);
        for (Count column = 0; column < columns_; ++column) {
          const SliceState state =
              programmer.program(codes.at(row, column), bits, slice_key[column]);
          store(state, errors, row, row - rows.begin, slice * stride_ + column);
          written += std::abs(state.written);
          drifted += std::abs(state.mean);
        }
      }
    }
    if (errors.compensates_drift && drifted > 0) gain_ = written / drifted;
  }

  Count read(const InputSteps& inputs, const Readout& readout) const override {
    thread_local std::vector<Sum> sums;
    sums.resize(std::max(sums.size(), inputs.levels.list_count() * PanelMatrix<Real>::kPanel));
    Count clipped = 0;
    for (std::size_t panel = 0; panel < means_.panels().size(); ++panel) {
      const Count width = means_.panels()[panel].width;
      const Count first = static_cast<Count>(panel) * PanelMatrix<Real>::kPanel;
      sum_panel(panel, inputs, readout.key, sums);
      for (Count block = 0; block < std::min(width, means_.columns() - first);
           block += kBlockColumns) {
        const Count column = first + block;
        const std::size_t slice = to_index(column / stride_);
        if (!readout.largest.empty()) {
          add_sizes(&sums[to_index(block)], inputs.levels.list_count(), width,
                    readout.largest[slice]);
          continue;
        }
        const Converter& adc = readout.converters[slice];
        const double place = slices_.place(column / stride_) * gain_ * (adc.span / adc.codes);
        clipped += convert_block({adc, place, inputs.places, inputs.vectors, width, stride_},
                                 &sums[to_index(block)], readout.totals + column % stride_);
      }
    }
    return clipped;
  }

 private:
  using Sum = std::conditional_t<std::is_integral_v<Real>, std::int16_t, Real>;

  void sum_panel(std::size_t panel, const InputSteps& inputs, NoiseKey key,
                 std::vector<Sum>& sums) const {
    if constexpr (std::is_integral_v<Real>) {
      sum_rows(means_.panels()[panel], static_cast<Count>(slices_.largest(0)), inputs.levels,
               sums.data());
    } else {
      sum_rows(means_.panels()[panel], inputs.levels, sums.data());
      if (loads_.rows() > 0) subtract_wire_loss(panel, inputs, sums);
      if (variances_.rows() > 0) add_read_noise(panel, inputs, key, sums);
    }
  }

  void store(const SliceState& state, const CellErrors& errors, Count matrix_row, Count row,
             Count column) {
    means_.at(row, column) = static_cast<Real>(state.mean);
    if (variances_.rows() > 0) variances_.at(row, column) = static_cast<Real>(state.variance);
    if (loads_.rows() == 0) return;
    loads_.at(row, column) = static_cast<Real>(state.load * errors.wire_load);
    exposed_.at(row, column) =
        static_cast<Real>(state.mean * wire_exposure(matrix_row, errors.wire_rows));
  }

  void subtract_wire_loss(std::size_t panel, const InputSteps& inputs,
                          std::vector<Real>& sums) const {
    std::vector<Real> loads(inputs.levels.list_count() * to_index(means_.panels()[panel].width));
    std::vector<Real> exposed(loads.size());
    sum_rows(loads_.panels()[panel], inputs.magnitudes, loads.data());
    sum_rows(exposed_.panels()[panel], inputs.levels, exposed.data());
    for (std::size_t at = 0; at < loads.size(); ++at)
      sums[at] -= static_cast<Real>(wire_loss(loads[at])) * exposed[at];
  }

  void add_read_noise(std::size_t panel, const InputSteps& inputs, NoiseKey key,
                      std::vector<Real>& sums) const {
    static_assert(NoiseKey::kNormalsAtOnce >= kPanelColumns);
    thread_local std::vector<Real> variances;
    variances.resize(sums.size());
    sum_rows(variances_.panels()[panel], inputs.powers, variances.data());
    key = key[static_cast<Count>(panel)];
    std::vector<const Real*> draws(inputs.levels.list_count());
    for (Count list = 0; list < std::ssize(draws); ++list)
      draws[to_index(list)] = key[list].normals<Real>();
    add_noise(draws, means_.panels()[panel].width, variances.data(), sums.data());
  }

  /// The columns that pad a block sum to zero, which is never among the largest.
  static void add_sizes(const Sum* sums, std::size_t lists, Count width, LargestSums& largest) {
    for (std::size_t list = 0; list < lists; ++list, sums += width) {
      for (Count column = 0; column < kBlockColumns; ++column)
        largest.add(static_cast<Count>(std::abs(sums[column])));
    }
  }

  WeightSlices slices_;
  Count columns_;
  Count stride_;
  PanelMatrix<Real> means_;
  PanelMatrix<Real> variances_;
  PanelMatrix<Real> loads_;
  PanelMatrix<Real> exposed_;  ///< the means, weighted by their share of the wire's loss
  double gain_ = 1;
};

}  // namespace

WeightSlices::WeightSlices(const Coding& coding, const Slicing& slicing)
    : coding_(coding),
      cell_bits_(std::min(slicing.bits_per_cell, coding.bits)),
      slice_bits_(cell_bits_ * slicing.columns_per_conversion) {}

double WeightSlices::largest(Count slice) const {
  return std::ldexp(1.0, static_cast<int>(round_up(bits(slice).size(), cell_bits_))) - 1;
}

std::unique_ptr<const RowGroup> program_rows(const PanelMatrix<std::int32_t>& codes, Interval rows,
                                             const WeightSlices& slices,
                                             const Arithmetic& arithmetic, NoiseKey key) {
  constexpr double kLargestByteCell = 15;
  const Slicing& slicing = arithmetic.slicing;
  const bool has_unit_steps = slicing.input_bits_per_step * slicing.steps_per_conversion == 1 &&
                              !arithmetic.precision.sign_magnitude;
  if (has_unit_steps && arithmetic.cells == CellErrors{} && slices.largest(0) <= kLargestByteCell &&
      static_cast<double>(rows.size()) * slices.largest(0) <= INT16_MAX)
    return std::make_unique<ProgrammedRows<std::int8_t>>(codes, rows, slices, arithmetic.cells,
                                                         key);
  constexpr double kExactInFloats = 0x1p24;
  const double largest_input =
      std::ldexp(1.0, static_cast<int>(arithmetic.precision.input_bits)) - 1;
  if (static_cast<double>(rows.size()) * largest_input * slices.largest(0) <= kExactInFloats)
    return std::make_unique<ProgrammedRows<float>>(codes, rows, slices, arithmetic.cells, key);
  return std::make_unique<ProgrammedRows<double>>(codes, rows, slices, arithmetic.cells, key);
}

}  // namespace cimsim

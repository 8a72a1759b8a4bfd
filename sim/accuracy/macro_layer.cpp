#include "sim/accuracy/macro_layer.h"

#include <numeric>

namespace cimsim {
namespace {

/// So many rows of sums stay in the cache beside a panel.
constexpr Count kListsAtOnce = 128;

enum LayerDraw : Count { kWriteDraw, kReadDraw };

}  // namespace

/// One batch on its way through the cells.
class MacroLayer::Pass {
 public:
  Pass(const MacroLayer& owner, const ProgrammedWeights& weights, std::span<const double> inputs,
       std::span<LargestSums> largest)
      : layout_(owner.layer_->layout),
        driver_(owner.driver_),
        weights_(weights),
        converters_(owner.converters_),
        largest_(largest),
        stride_(round_up(layout_.column_count(), kBlockColumns)),
        codes_(inputs.size() + 1, driver_.code_of(0)),
        outputs_(to_index(owner.layer_->output_count)) {
    std::ranges::transform(inputs, codes_.begin() + 1,
                           [this](double x) { return driver_.code_of(driver_.grid().nearest(x)); });
  }

  std::vector<double> run(NoiseKey key) {
    for (std::size_t matrix = 0; matrix < layout_.matrices.size(); ++matrix) {
      for (const MatrixLayout::Use use : layout_.matrices[matrix].uses) {
        for (const ScaledRows& part : weights_.quantised().matrices[matrix].parts) {
          totals_.assign(to_index(layout_.vector_count() * stride_), 0);
          code_sums_.assign(layout_.vector_outputs.size(), 0);
          for (const Interval rows : cut_into(part.rows, weights_.arithmetic().slicing.rows_active))
            read(*weights_.cells(matrix, rows), use, rows, key[use.output][rows.begin]);
          scale_totals(part, use);
        }
      }
    }
    return std::move(outputs_);
  }

  Count clipped() const { return clipped_; }

 private:
  void read(const RowGroup& cells, MatrixLayout::Use use, Interval rows, NoiseKey key) {
    thread_local std::vector<std::int32_t> gathered;
    thread_local InputSteps steps;

    for (const Interval vectors :
         cut_into({0, layout_.vector_count()}, kListsAtOnce / driver_.conversions())) {
      layout_.gather(codes_, use, vectors, rows, gathered);
      auto first = gathered.begin();
      for (Count vector = vectors.begin; vector < vectors.end; ++vector, first += rows.size())
        code_sums_[to_index(vector)] += std::accumulate(first, first + rows.size(), Count{0});
      driver_.fill(gathered, rows.size(), steps);
      clipped_ += cells.read(steps, {converters_, key[vectors.begin],
                                     &totals_[to_index(vectors.begin * stride_)], largest_});
    }
  }

  /// Takes away what the codings and the lowest conductance have added, and applies the scales.
  void scale_totals(const ScaledRows& part, MatrixLayout::Use use) {
    const double floor = weights_.floor_code();
    for (std::size_t vector = 0; vector < code_sums_.size(); ++vector) {
      const auto inputs = static_cast<double>(code_sums_[vector] * driver_.coding().unit);
      const double* totals = &totals_[vector * to_index(stride_)];
      double* outputs = &outputs_[to_index(use.output + layout_.vector_outputs[vector])];
      for (std::size_t column = 0; column < layout_.columns.size(); ++column) {
        const double added = (static_cast<double>(part.shifts[column]) + floor) * inputs +
                             static_cast<double>(driver_.shift() * part.sums[column]);
        outputs[layout_.columns[column].output] +=
            (totals[column] - added) * (driver_.grid().step * part.steps[column]);
      }
    }
  }

  const MatrixLayout& layout_;
  const InputDriver& driver_;
  const ProgrammedWeights& weights_;
  std::span<const Converter> converters_;
  std::span<LargestSums> largest_;
  Count stride_;
  std::vector<std::int32_t> codes_;  ///< of the padding, and then of the inputs
  std::vector<double> outputs_;
  std::vector<double> totals_;
  std::vector<Count> code_sums_;
  Count clipped_ = 0;
};

LayerTally& LayerTally::operator+=(const LayerTally& more) {
  signal += more.signal;
  error += more.error;
  conversions += more.conversions;
  clipped_conversions += more.clipped_conversions;
  inputs += more.inputs;
  clipped_inputs += more.clipped_inputs;
  applied_bits += more.applied_bits;
  applied_ones += more.applied_ones;
  weights += more.weights;
  zero_weights += more.zero_weights;
  return *this;
}

MacroLayer::MacroLayer(const Layer& layer, const Arithmetic& arithmetic,
                       LayerCalibration calibration,
                       std::shared_ptr<const ProgrammedWeights> weights)
    : layer_(&layer),
      arithmetic_(arithmetic),
      calibration_(std::move(calibration)),
      driver_(grid_for(layer.moving_grid, calibration_.moving, arithmetic.precision.input_bits,
                       arithmetic.precision.sign_magnitude),
              arithmetic),
      held_grid_(grid_for(layer.held_grid, calibration_.held, arithmetic.precision.weight_bits,
                          !layer.held_grid || arithmetic.precision.weight_bits == 1)),
      weights_(std::move(weights)),
      converters_(make_converters()) {}

std::shared_ptr<const ProgrammedWeights> MacroLayer::weights_for(LayerOperands operands,
                                                                 NoiseKey key) const {
  if (weights_) return weights_;
  return std::make_shared<const ProgrammedWeights>(
      quantise_weights(layer_->matrices_of(operands.held), arithmetic_, held_grid_), arithmetic_,
      key[kWriteDraw]);
}

std::vector<double> MacroLayer::product(LayerOperands operands, NoiseKey key,
                                        LayerTally* tally) const {
  const std::shared_ptr<const ProgrammedWeights> weights = weights_for(operands, key);
  Pass pass(*this, *weights, operands.moving, {});
  std::vector<double> sums = pass.run(key[kReadDraw]);
  if (tally == nullptr) return sums;
  const std::vector<double> exact = layer_->float_product(operands);
  for (std::size_t at = 0; at < sums.size(); ++at) {
    tally->signal += exact[at] * exact[at];
    tally->error += (sums[at] - exact[at]) * (sums[at] - exact[at]);
  }
  if (arithmetic_.adc_bits > 0)
    tally->conversions += conversion_count() * weights->slices().count();
  tally->clipped_conversions += pass.clipped();
  tally->weights += weights->quantised().count;
  tally->zero_weights += weights->quantised().zeros;
  count_inputs(operands.moving, *tally);
  return sums;
}

void MacroLayer::observe_sums(LayerOperands operands, std::span<LargestSums> largest) const {
  const NoiseKey unused(0);
  Pass(*this, *weights_for(operands, unused), operands.moving, largest).run(unused);
}

void MacroLayer::count_inputs(std::span<const double> inputs, LayerTally& tally) const {
  const Grid& grid = driver_.grid();
  tally.inputs += std::ssize(inputs);
  Count reads = layer_->padding_reads;
  Count ones = layer_->padding_reads * driver_.ones(0);
  Count clipped = 0;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const Count steps = grid.nearest(inputs[at]);
    clipped += grid.steps_in(inputs[at]) != static_cast<double>(steps) ? 1 : 0;
    reads += layer_->read_counts[at];
    ones += layer_->read_counts[at] * driver_.ones(steps);
  }
  tally.clipped_inputs += clipped;
  tally.applied_bits += reads * driver_.applied_bits();
  tally.applied_ones += ones;
}

WeightSlices MacroLayer::slices() const {
  return weights_ ? weights_->slices()
                  : WeightSlices(coding_for(arithmetic_, held_grid_), arithmetic_.slicing);
}

Count MacroLayer::conversion_count() const {
  const Count rows = layer_->layout.row_count();
  const Count scale_rows = arithmetic_.precision.scale_rows;
  Count groups = 0;
  for (const Interval part : cut_into({0, rows}, scale_rows > 0 ? scale_rows : rows))
    groups += ceil_div(part.size(), arithmetic_.slicing.rows_active);
  return layer_->output_count * groups * driver_.conversions();
}

double MacroLayer::largest_sum(Count slice) const {
  return static_cast<double>(arithmetic_.slicing.rows_active) * driver_.largest_level() *
         slices().largest(slice);
}

double MacroLayer::top_code() const {
  return std::ldexp(1.0, static_cast<int>(arithmetic_.adc_bits) -
                             (arithmetic_.has_signed_sums() ? 1 : 0)) -
         1;
}

std::vector<double> MacroLayer::adc_limits() const {
  std::vector<double> limits(arithmetic_.adc_bits == 0 ? 0 : to_index(slices().count()),
                             top_code());
  for (Count slice = 0; slice < std::ssize(limits); ++slice) {
    if (arithmetic_.adc_range == AdcRange::full) {
      limits[to_index(slice)] = largest_sum(slice);
    } else if (arithmetic_.adc_range == AdcRange::calibrated) {
      limits[to_index(slice)] = static_cast<double>(calibration_.adc_limits.at(to_index(slice)));
    }
  }
  return limits;
}

std::vector<Converter> MacroLayer::make_converters() const {
  std::vector<Converter> each(to_index(slices().count()));
  const std::vector<double> limits = adc_limits();
  const double top = top_code();
  for (std::size_t slice = 0; slice < limits.size(); ++slice) {
    // Ideal sums are whole numbers, so a step below one would only add error.
    const bool is_coarse = limits[slice] > top;
    each[slice] = {is_coarse ? top : 1, is_coarse ? limits[slice] : 1,
                   arithmetic_.has_signed_sums() ? -top : 0, top};
    find_fixed_factor(
        each[slice], largest_sum(static_cast<Count>(slice)),
        static_cast<double>(((Count{1} << driver_.coding().bits) - 1) * driver_.coding().unit));
  }
  return each;
}

}  // namespace cimsim

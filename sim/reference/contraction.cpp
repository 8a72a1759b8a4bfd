#include <algorithm>
#include <map>

#include "sim/reference/conv_window.h"
#include "sim/reference/product.h"

namespace cimsim {
namespace {

std::vector<Count> offsets(const Block& block, int axis, std::vector<Count> indices) {
  for (Count& index : indices) {
    if (index != kPadding) index = block.offset(axis, index);
  }
  return indices;
}

std::vector<Count> own_offsets(const Block& block, int axis) {
  return offsets(block, axis, indices_of(block.region()[axis]));
}

/// What one tap of the kernel reads for each output position, but for the channel.
struct Tap {
  std::vector<Count> positions;
  Count weight = 0;
  bool reads_data = true;  ///< somewhere it meets more than padding
};

class Convolution {
 public:
  Convolution(const Call& call, const Region& outputs)
      : call_(&call), outputs_(outputs), window_(call) {}

  Count tap_count() const { return elements(window_.kernel()); }

  const Tap& tap(Count number) {
    const auto [entry, is_new] = taps_.try_emplace(number);
    if (is_new) entry->second = make_tap(number);
    return entry->second;
  }

 private:
  Tap make_tap(Count number) const {
    Tap made;
    Picks picks = picks_of(outputs_);
    picks[1] = {0};
    const Shape& kernel = window_.kernel();
    for (int spatial = kernel.rank() - 1; spatial >= 0; --spatial) {
      const Count place = number % kernel[spatial];
      number /= kernel[spatial];
      made.weight += call_->block(1).offset(spatial + 2, place);
      std::vector<Count>& indices = picks[static_cast<std::size_t>(spatial) + 2];
      for (Count& index : indices) index = window_.source(spatial, index, place);
      if (std::ranges::max(indices) == kPadding) made.reads_data = false;
    }
    if (!made.reads_data) return made;
    for (int axis = 0; axis < outputs_.rank(); ++axis) {
      std::vector<Count>& indices = picks[static_cast<std::size_t>(axis)];
      if (axis != 1) indices = offsets(call_->block(0), axis, indices);
    }
    made.positions = outer_sums(picks);
    return made;
  }

  const Call* call_;
  Region outputs_;
  ConvWindow window_;
  std::map<Count, Tap> taps_;
};

void accumulate_conv(const Call& call, Interval rows, Block& sums) {
  const Shape& filters = call.input(1).shape;
  const Count group_columns = filters[0] / call.integer("groups");
  std::map<Count, std::vector<Count>> groups;
  for (const Count channel : indices_of(sums.region()[1])) {
    groups[channel / group_columns].push_back(channel);
  }
  Picks positions;
  for (int axis = 0; axis < filters.rank(); ++axis) {
    if (axis != 1) positions.push_back(own_offsets(sums, axis));
  }

  Convolution conv(call, sums.region());
  const Count taps = conv.tap_count();
  const Block& weights = call.block(1);
  ScatteredProduct product{.vector_sums = outer_sums(positions)};
  for (const auto& [group, channels] : groups) {
    product.column_sums = offsets(sums, 1, channels);
    product.column_weights = offsets(weights, 0, channels);
    product.rows.clear();
    for (Count row = rows.begin; row < rows.end; ++row) {
      const Tap& tap = conv.tap(row % taps);
      if (!tap.reads_data) continue;
      const Count channel = row / taps;
      product.rows.push_back({tap.positions.data(),
                              call.block(0).offset(1, group * filters[1] + channel),
                              weights.offset(1, channel) + tap.weight});
    }
    if (product.rows.empty()) continue;
    product.add(call.block(0).values().data(), weights.values().data(), sums.values().data());
  }
}

/// Where one side of a matmul has what the outputs need.
struct Side {
  std::vector<Count> batches;
  std::vector<Count> summed;
  std::vector<Count> kept{0};
  std::vector<Count> kept_sums{0};
};

/// `kept_axis` is the output's axis M or N, which a vector lacks.
Side locate(const Call& call, int operand, bool summed_last, int batch_rank, int kept_axis,
            Interval rows, const Block& sums) {
  const Block& block = call.block(operand);
  const Shape& shape = call.input(operand).shape;
  const int last = shape.rank() - 1;
  Picks batches;
  for (int axis = 0; axis < batch_rank; ++axis) {
    const int own = axis - batch_rank + shape.rank() - 2;
    Range range = sums.region()[axis];
    if (own < 0 || shape[own] == 1) range = {0, range.count, 0};
    batches.push_back(own < 0 ? indices_of(range) : offsets(block, own, indices_of(range)));
  }
  Side side{.batches = outer_sums(batches),
            .summed = offsets(block, summed_last || last == 0 ? last : last - 1,
                              indices_of({rows.begin, rows.size(), 1}))};
  if (last > 0) {
    side.kept = offsets(block, summed_last ? last - 1 : last, indices_of(sums.region()[kept_axis]));
    side.kept_sums = own_offsets(sums, kept_axis);
  }
  return side;
}

void accumulate_matmul(const Call& call, Interval rows, Block& sums) {
  const bool is_linear = call.is("linear");
  const int batch_rank = std::max({call.input(0).shape.rank(), call.input(1).shape.rank(), 2}) - 2;
  const Side a =
      locate(call, 0, is_linear || !call.flag("transpose_a"), batch_rank, batch_rank, rows, sums);
  const Side b = locate(call, 1, is_linear || call.flag("transpose_b"), batch_rank,
                        sums.region().rank() - 1, rows, sums);
  ScatteredProduct product{
      .vector_sums = a.kept_sums, .column_sums = b.kept_sums, .column_weights = b.kept};
  for (std::size_t k = 0; k < a.summed.size(); ++k) {
    product.rows.push_back({a.kept.data(), a.summed[k], b.summed[k]});
  }
  const std::size_t matrix_size = a.kept.size() * b.kept.size();
  for (std::size_t batch = 0; batch < a.batches.size(); ++batch) {
    product.add(call.block(0).values().data() + a.batches[batch],
                call.block(1).values().data() + b.batches[batch],
                &sums.values()[batch * matrix_size]);
  }
}

}  // namespace

void accumulate_contraction(const Call& call, Interval rows, Block& sums) {
  if (call.is("linear") || call.is("matmul")) {
    accumulate_matmul(call, rows, sums);
  } else {
    accumulate_conv(call, rows, sums);
  }
}

}  // namespace cimsim

#include <algorithm>
#include <cmath>
#include <limits>

#include "mapper/graph/conv_transform.h"
#include "mapper/graph/operators/resampling.h"
#include "sim/reference/kernels.h"

namespace cimsim {
namespace {

/// The taps of a window that starts at `start` which fall inside `bounds`.
Range taps_within(Count start, Count taps, Count dilation, Interval bounds) {
  Range inside{.step = dilation};
  for (Count tap = 0; tap < taps; ++tap) {
    const Count index = start + tap * dilation;
    if (index < bounds.begin || index >= bounds.end) continue;
    if (inside.count++ == 0) inside.start = index;
  }
  return inside;
}

double pooled(const double* plane, const std::vector<Count>& taps, bool averages, double divisor) {
  double result = averages ? 0 : -std::numeric_limits<double>::infinity();
  for (const Count tap : taps) result = averages ? result + plane[tap] : larger(result, plane[tap]);
  return averages ? result / divisor : result;
}

Block pool(const Call& call, const Region& outputs) {
  const Shape& x = call.input(0).shape;
  const Shape kernel = call.integers("kernel");
  const Shape stride = call.integers("stride");
  const Shape dilation = call.integers("dilation");
  const auto padding = call.padding();
  const bool averages = call.is("avgpool");
  const bool counts_padding = averages && call.flag("count_pad");
  const Count planes = outputs[0].count * outputs[1].count;
  Block results(call.result().name, outputs);
  Region positions = outputs;
  positions[0].count = positions[1].count = 1;
  std::vector<Count> plane_starts;
  auto first_plane = results.values().begin();
  for_each_index(positions, [&](const Index& output) {
    const auto place = first_plane++;
    Picks window;
    Count padded_taps = 1;
    for (int i = 0; i < kernel.rank(); ++i) {
      const Count start = output[i + 2] * stride[i] - padding.first[i];
      window.push_back(indices_of(taps_within(start, kernel[i], dilation[i], {0, x[i + 2]})));
      padded_taps *=
          taps_within(start, kernel[i], dilation[i], {start, x[i + 2] + padding.second[i]}).count;
    }
    // Dilated taps can all miss a small input.
    if (std::ranges::any_of(window, &std::vector<Count>::empty)) return;
    const Block& data = call.block(0);
    if (plane_starts.empty())
      plane_starts = positions_of(data, {indices_of(outputs[0]), indices_of(outputs[1])});
    for (int i = 0; i < kernel.rank(); ++i) {
      for (Count& index : window[to_index(i)]) index = data.offset(i + 2, index);
    }
    const std::vector<Count> taps = outer_sums(window);
    const auto divisor = static_cast<double>(counts_padding ? padded_taps : std::ssize(taps));
    for (Count plane = 0; plane < planes; ++plane)
      place[plane * elements(positions)] =
          pooled(&data.values()[to_index(plane_starts[to_index(plane)])], taps, averages, divisor);
  });
  return results;
}

Block local_response(const Call& call, const Region& outputs) {
  const Count size = call.integer("size");
  const double alpha = call.real("alpha") / static_cast<double>(size);
  const double beta = call.real("beta");
  const double offset = call.real("offset");
  const Count channels = call.input(0).shape[1];
  const Block& data = call.block(0);
  return call.tabulate(outputs, [&](const Index& output) {
    const Count end = std::min(channels, output[1] + size / 2 + 1);
    double squares = 0;
    Index index = output;
    for (index[1] = std::max<Count>(0, output[1] - (size - 1) / 2); index[1] < end; ++index[1]) {
      squares += data.at(index) * data.at(index);
    }
    return data.at(output) / std::pow(offset + alpha * squares, beta);
  });
}

/// The index inside an axis that stands in for one beyond it.
Count stand_in(Count index, Count extent, const std::string& mode) {
  if (mode == "edge" || extent == 1) return std::clamp<Count>(index, 0, extent - 1);
  const Count period = mode == "wrap" ? extent : 2 * (extent - 1);
  const Count phase = (index % period + period) % period;
  return phase < extent ? phase : period - phase;
}

Block pad(const Call& call, const Region& outputs) {
  const Shape& x = call.input(0).shape;
  const PerAxis<int> axes = call.axes("axes");
  const Shape before = call.padding().first;
  const std::string& mode = call.word("mode");
  const double fill = call.real("value");
  return call.tabulate(outputs, [&](Index index) {
    for (int i = 0; i < axes.rank(); ++i) {
      Count& place = index[axes[i]];
      place -= before[i];
      if (place >= 0 && place < x[axes[i]]) continue;
      if (mode == "constant") return fill;
      place = stand_in(place, x[axes[i]], mode);
    }
    return call.block(0).at(index);
  });
}

Block resize(const Call& call, const Region& outputs) {
  const PerAxis<int> axes = call.axes("axes");
  // For each resized axis, the samples of each of the outputs' indices.
  std::vector<std::vector<std::vector<SourcePoint>>> tables;
  for (int i = 0; i < axes.rank(); ++i) {
    const Resampling resampling(call.op.attributes, i, call.input(0).shape[axes[i]],
                                call.result().shape[axes[i]]);
    tables.emplace_back();
    for (const Count index : indices_of(outputs[axes[i]])) {
      tables.back().push_back(resampling.samples(index));
    }
  }
  const Block& data = call.block(0);
  return call.tabulate(outputs, [&](Index index) {
    PerAxis<const SourcePoint*> samples;
    Region choices;
    for (const int axis : axes) {
      const Count place = (index[axis] - outputs[axis].start) / outputs[axis].step;
      const auto& list =
          tables[static_cast<std::size_t>(samples.rank())][static_cast<std::size_t>(place)];
      samples.push_back(list.data());
      choices.push_back({0, std::ssize(list)});
    }
    double sum = 0;
    for_each_index(choices, [&](const Index& choice) {
      double weight = 1;
      for (int i = 0; i < axes.rank(); ++i) {
        index[axes[i]] = samples[i][choice[i]].index;
        weight *= samples[i][choice[i]].weight;
      }
      sum += weight * data.at(index);
    });
    return sum;
  });
}

}  // namespace

Block evaluate_window(const Call& call, const Region& outputs) {
  if (call.is(kInputTransform)) return evaluate_input_transform(call, outputs);
  if (call.is(kOutputTransform)) return evaluate_output_transform(call, outputs);
  if (call.is("lrn")) return local_response(call, outputs);
  if (call.is("pad")) return pad(call, outputs);
  if (call.is("resize")) return resize(call, outputs);
  return pool(call, outputs);
}

}  // namespace cimsim

#include "mapper/graph/operators/resampling.h"

#include <algorithm>
#include <cmath>

namespace cimsim {

Resampling::Resampling(const Attributes& attributes, int position, Count input, Count output)
    : input_(input),
      output_(output),
      scale_(static_cast<double>(output) / static_cast<double>(input)),
      mode_(std::get<std::string>(attributes.at("mode"))),
      coordinates_(std::get<std::string>(attributes.at("coordinates"))),
      rounding_(std::get<std::string>(attributes.at("rounding"))),
      cubic_a_(std::get<double>(attributes.at("cubic_a"))),
      exclude_outside_(std::get<Count>(attributes.at("exclude_outside")) != 0) {
  if (const auto given = attributes.find("scale"); given != attributes.end()) {
    scale_ = std::get<std::vector<double>>(given->second)[static_cast<std::size_t>(position)];
  }
}

double Resampling::coordinate(double output_index) const {
  const auto input = static_cast<double>(input_);
  const auto output = static_cast<double>(output_);
  if (coordinates_ == "asymmetric") return output_index / scale_;
  if (coordinates_ == "align_corners") {
    // ONNX measures the result before its extent is rounded down.
    const double length = input * scale_ - output > 1e-6 ? input * scale_ : output;
    return output_ == 1 ? 0 : output_index * (input - 1) / (length - 1);
  }
  const double centre = (output_index + 0.5) / scale_;
  if (coordinates_ == "tf_half_pixel_for_nn") return centre;
  if (coordinates_ == "pytorch_half_pixel" && output_ == 1) return 0;
  if (coordinates_ == "half_pixel_symmetric") return centre - 0.5 + (input - output / scale_) / 2;
  return centre - 0.5;
}

double Resampling::nearest(double x) const {
  if (rounding_ == "floor") return std::floor(x);
  if (rounding_ == "ceil") return std::ceil(x);
  return rounding_ == "round_prefer_ceil" ? std::floor(x + 0.5) : std::ceil(x - 0.5);
}

double Resampling::cubic_weight(double distance) const {
  if (distance == 1 || distance >= 2) return 0;
  if (distance < 1) return ((cubic_a_ + 2) * distance - (cubic_a_ + 3)) * distance * distance + 1;
  return cubic_a_ * (((distance - 5) * distance + 8) * distance - 4);
}

std::vector<SourcePoint> Resampling::samples(Count output_index) const {
  if (input_ == output_ && scale_ == 1) return {{output_index, 1}};
  const double x = coordinate(static_cast<double>(output_index));
  const auto inside = [this](Count index) { return std::clamp<Count>(index, 0, input_ - 1); };
  if (mode_ == "nearest") return {{inside(static_cast<Count>(nearest(x))), 1}};

  const Count reach = mode_ == "linear" ? 1 : 2;
  const auto below = static_cast<Count>(std::floor(x));
  std::vector<SourcePoint> taken;
  double total = 0;
  for (Count index = below + 1 - reach; index <= below + reach; ++index) {
    const double distance = std::abs(x - static_cast<double>(index));
    const double weight = reach == 1 ? 1 - distance : cubic_weight(distance);
    if (weight == 0 || (exclude_outside_ && inside(index) != index)) continue;
    taken.push_back({inside(index), weight});
    total += weight;
  }
  if (taken.empty()) return {{inside(below), 1}};
  for (SourcePoint& sample : taken) sample.weight /= total;
  return taken;
}

}  // namespace cimsim

#pragma once

#include "mapper/graph/operators/inference.h"

namespace cimsim {

/// Padding before and after each of some axes.
struct Padding {
  Counts before;
  Counts after;
};

/// Reads `pad` as one number, one for each of `count` axes, or two for each.
Padding read_padding(Inference& in, int count);

/// A window that slides over the spatial axes of operand 0, as in a conv or a pool.
class SlidingWindow {
 public:
  /// Reads `stride` and `dilation`.
  SlidingWindow(Inference& in, const Counts& kernel, const Counts& default_stride);

  /// These read `pad`, and append the spatial axes to the result's shape and to `access`.
  void slide(bool ceil_mode, Access& access);
  /// For a transposed conv, where each input position adds to a window of outputs.
  void scatter(Access& access);

  /// The distance from the first tap to the last, with both.
  Count span(int axis) const;
  const Padding& padding() const { return padding_; }

 private:
  /// `same_total` is the padding of each axis that `same` stands for.
  void read_pad(const Counts& same_total);

  Inference* in_;
  Counts input_;
  Counts kernel_;
  Counts stride_;
  Counts dilation_;
  Padding padding_;
};

}  // namespace cimsim

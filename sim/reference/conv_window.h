#pragma once

#include "sim/reference/kernels.h"
#include "sim/reference/product.h"

namespace cimsim {

/// What the taps of a conv, or of a transposed one, read.
class ConvWindow {
 public:
  explicit ConvWindow(const Call& call)
      : input_(call.input(0).shape),
        kernel_(call.integers("kernel")),
        stride_(call.integers("stride")),
        dilation_(call.integers("dilation")),
        before_(call.padding().first),
        transposed_(call.is("conv_transpose")) {}

  const Shape& kernel() const { return kernel_; }

  /// On one spatial axis: the index of the input, or kPadding.
  Count source(int spatial, Count output, Count tap) const {
    Count index = output * stride_[spatial] + tap * dilation_[spatial] - before_[spatial];
    if (transposed_) {
      const Count spread = output + before_[spatial] - tap * dilation_[spatial];
      index = spread % stride_[spatial] == 0 ? spread / stride_[spatial] : kPadding;
    }
    return index >= 0 && index < input_[spatial + 2] ? index : kPadding;
  }

 private:
  Shape input_;
  Shape kernel_;
  Shape stride_;
  Shape dilation_;
  Shape before_;
  bool transposed_;
};

}  // namespace cimsim

#include "mapper/graph/operators/sliding.h"

#include <fmt/core.h>

namespace cimsim {
namespace {

void record_padding(Inference& in, const Padding& padding) {
  std::vector<Count> both(padding.before.begin(), padding.before.end());
  for (const Count amount : padding.after) both.push_back(amount);
  in.record("pad", both);
}

}  // namespace

Padding read_padding(Inference& in, int count) {
  const std::vector<Count> numbers = in.integers("pad");
  const auto axes = static_cast<std::size_t>(count);
  if (numbers.size() != 1 && numbers.size() != axes && numbers.size() != 2 * axes) {
    in.fail(fmt::format("pad has {} numbers; give one, or one or two for each of {} axes",
                        numbers.size(), count));
  }
  Padding padding;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    padding.before.push_back(numbers[axis % numbers.size()]);
    padding.after.push_back(numbers[(axes + axis) % numbers.size()]);
  }
  record_padding(in, padding);
  return padding;
}

SlidingWindow::SlidingWindow(Inference& in, const Counts& kernel, const Counts& default_stride)
    : in_(&in),
      kernel_(kernel),
      stride_(in.per_axis("stride", kernel.rank(), 1, default_stride)),
      dilation_(in.per_axis("dilation", kernel.rank(), 1, Counts(kernel.rank(), 1))) {
  for (int axis = 0; axis < kernel.rank(); ++axis) {
    input_.push_back(in.shape(0)[axis + 2]);
    if (span(axis) > kMaxTensorElements) throw OverflowError();
  }
}

Count SlidingWindow::span(int axis) const {
  return checked_add(checked_mul(kernel_[axis] - 1, dilation_[axis]), 1);
}

void SlidingWindow::read_pad(const Counts& same_total) {
  const int count = kernel_.rank();
  padding_ = {Counts(count, 0), Counts(count, 0)};
  if (in_->has_word("pad")) {
    const std::string rule = in_->word("pad", {"valid", "same", "same_lower"});
    for (int axis = 0; axis < count && rule != "valid"; ++axis) {
      const Count total = std::max<Count>(same_total[axis], 0);
      padding_.before[axis] = rule == "same" ? total / 2 : total - total / 2;
      padding_.after[axis] = total - padding_.before[axis];
    }
  } else if (in_->has("pad")) {
    padding_ = read_padding(*in_, count);
  }
  const Count least = std::min(std::ranges::min(padding_.before), std::ranges::min(padding_.after));
  if (least < 0) in_->fail(fmt::format("pad is {}, but must be at least 0", least));
  record_padding(*in_, padding_);
}

void SlidingWindow::slide(bool ceil_mode, Access& access) {
  Counts same_total;
  for (int axis = 0; axis < kernel_.rank(); ++axis) {
    const Count last_start = (ceil_div(input_[axis], stride_[axis]) - 1) * stride_[axis];
    same_total.push_back(last_start + span(axis) - input_[axis]);
  }
  read_pad(same_total);
  for (int axis = 0; axis < kernel_.rank(); ++axis) {
    const Count before = padding_.before[axis];
    const Count room = before + input_[axis] + padding_.after[axis] - span(axis);
    Count steps = ceil_mode ? ceil_div(room, stride_[axis]) : floor_div(room, stride_[axis]);
    // Rounding up adds no window that would start beyond the input.
    if (ceil_mode && steps * stride_[axis] >= before + input_[axis]) --steps;
    if (steps < 0) {
      in_->fail(fmt::format(
          "its kernel spans {} on axis {}, but its input of {} has only {} with padding; use a "
          "smaller kernel, more padding or a larger input",
          span(axis), axis + 2, to_string(in_->shape(0)), room + span(axis)));
    }
    in_->output.push_back(steps + 1);
    access.push_back({.source = axis + 2,
                      .stride = stride_[axis],
                      .first = -before,
                      .last = span(axis) - 1 - before,
                      .tap_step = kernel_[axis] == 1 ? 1 : dilation_[axis]});
  }
}

void SlidingWindow::scatter(Access& access) {
  const int count = kernel_.rank();
  Counts extra = in_->per_axis("output_pad", count, 0, Counts(count, 0));
  Counts same_total;
  for (int axis = 0; axis < count; ++axis) {
    same_total.push_back(span(axis) + extra[axis] - stride_[axis]);
  }
  const bool same =
      in_->has_word("pad") && in_->word("pad", {"valid", "same", "same_lower"}) != "valid";
  read_pad(same_total);
  for (int axis = 0; axis < count; ++axis) {
    if (same && same_total[axis] < 0) extra[axis] -= same_total[axis];
    const Count before = padding_.before[axis];
    in_->output.push_back(checked_add(checked_mul(input_[axis] - 1, stride_[axis]),
                                      span(axis) + extra[axis] - before - padding_.after[axis]));
    // Output o gets input i through tap t where i × stride = o + before − t × dilation.
    access.push_back({.source = axis + 2,
                      .first = std::min(before + stride_[axis] - span(axis), before),
                      .last = before,
                      .divisor = stride_[axis]});
  }
  in_->record("output_pad", extra);
}

}  // namespace cimsim

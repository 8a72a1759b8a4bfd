#include "mapper/import/yaml/input_shapes.h"

#include <fmt/core.h>

#include "common/text.h"
#include "mapper/import/yaml/values.h"

namespace cimsim {

InputShapes::InputShapes(const YamlNode& document, const Params& params,
                         const WorkloadOptions& options)
    : options_(&options), replaces_batch_(options.batch && !params.find("batch")) {
  const YamlNode inputs = document.at("inputs");
  if (inputs.items().empty()) inputs.fail("is empty; list at least one input");
  const TensorSpec first = read_tensor(inputs.items().front(), params, false);
  declared_batch_ = params.find("batch").value_or(leading_extent(first.shape));
  if (const auto batch = document.find("batch")) declared_batch_ = read_positive(*batch, params);
  batch_ = replaces_batch_ ? *options.batch : declared_batch_;
  if (batch_ < 1) throw InputError(fmt::format("the batch is {}, but must be at least 1", batch_));

  const auto given = options.input_shapes.find(first.name);
  if (given == options.input_shapes.end() || leading_extent(first.shape) != declared_batch_) return;
  const Count leading = leading_extent(given->second);
  if (options.batch && leading != batch_) {
    throw InputError(
        "--input " + excerpt(first.name),
        fmt::format("its batch is {}, but --batch is {}; give only one", leading, batch_));
  }
  batch_ = leading;
}

void InputShapes::apply(TensorSpec& spec) {
  names_.insert(spec.name);
  if (replaces_batch_ && spec.shape.rank() > 1 && spec.shape[0] == declared_batch_) {
    spec.shape[0] = batch_;
    found_batch_axis_ = true;
  }
  const auto given = options_->input_shapes.find(spec.name);
  if (given == options_->input_shapes.end()) return;
  spec.place = "--input " + excerpt(spec.name);
  if (given->second.rank() != spec.shape.rank()) {
    throw InputError(spec.place, fmt::format("the shape {} must have {} axes, as {} has",
                                             to_string(given->second), spec.shape.rank(),
                                             to_string(spec.shape)));
  }
  spec.shape = given->second;
}

Count InputShapes::finish() const {
  for (const auto& [name, shape] : options_->input_shapes) {
    if (names_.contains(name)) continue;
    throw InputError("--input " + excerpt(name),
                     "the workload has no such input; " +
                         suggestion_among(name, {names_.begin(), names_.end()}));
  }
  if (batch_ != declared_batch_ && replaces_batch_ && !found_batch_axis_) {
    throw InputError("--batch", "no input has the batch as its first axis; use --input or --param");
  }
  return batch_;
}

}  // namespace cimsim

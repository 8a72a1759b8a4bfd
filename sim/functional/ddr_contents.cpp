#include "sim/functional/ddr_contents.h"

#include "sim/functional/verification.h"

namespace cimsim::functional {
namespace {

/// Elements of inputs and constants that are kept: 128 MiB.
constexpr Count kGivenLimit = Count{1} << 24;

TensorId input_of(const Operator& op, int index) {
  return op.inputs[static_cast<std::size_t>(index)];
}

/// A parameter's value for one column.
double of_column(const Block& parameter, Count column) {
  const auto values = parameter.values();
  return values[values.size() == 1 ? 0 : static_cast<std::size_t>(column)];
}

bool scales(const Operator& folded) { return folded.inputs.size() > 2; }

}  // namespace

bool DdrContents::is_view(TensorId tensor) const {
  const OpId producer = storage_.graph().tensor(tensor).producer;
  return producer != kNone && storage_.is_view(producer);
}

const Block& DdrContents::given(TensorId tensor) {
  auto found = given_.find(tensor);
  if (found == given_.end()) {
    found = given_.emplace(tensor, sources_.of(tensor)).first;
    given_elements_ += elements(found->second.region());
  }
  return found->second;
}

double DdrContents::at(Element element) {
  const Graph& graph = storage_.graph();
  while (is_view(element.tensor)) element = element_behind(graph, element);
  if (graph.tensor(element.tensor).producer == kNone) {
    return given(element.tensor).at(element.index);
  }
  const auto found = results_.find(element.tensor);
  return found == results_.end() ? marked(Mark::absent) : found->second.at(element.index);
}

Block DdrContents::read(TensorId tensor, const Region& region, const Kernel* kernel) {
  const Graph& graph = storage_.graph();
  if (given_elements_ > kGivenLimit && !given_.contains(tensor) && !is_view(tensor) &&
      graph.tensor(tensor).producer == kNone) {
    given_.clear();
    given_elements_ = 0;
  }
  Block values(graph.tensor(tensor).name, region, marked(Mark::absent));
  if (is_view(tensor)) {
    auto next = values.values().begin();
    for_each_index(region, [&](const Index& index) { *next++ = at({tensor, index}); });
  } else if (const Block* home =
                 graph.tensor(tensor).producer == kNone ? &given(tensor) : stored(tensor)) {
    copy_shared(values, *home, region);
  }
  if (kernel != nullptr && !kernel->folded.empty()) {
    const Operator& main = graph.op(kernel->main);
    if (tensor == input_of(main, main.contraction->stationary)) fold_weights(*kernel, values);
    if (tensor == kernel->bias) fold_bias(*kernel, values);
  }
  return values;
}

void DdrContents::fold_weights(const Kernel& kernel, Block& weights) {
  const Graph& graph = storage_.graph();
  const Operator& main = graph.op(kernel.main);
  const Contraction& matrix = *main.contraction;
  if (!graph.tensor(input_of(main, matrix.stationary)).is_constant()) {
    throw VerificationError("folds an operator into a matrix that is not constant");
  }
  // The values are runs of `length` that belong to one column each.
  Range columns{0, 1};
  Count length = 1;
  const Access& access = main.access[static_cast<std::size_t>(matrix.stationary)];
  for (int axis = 0; axis < access.rank(); ++axis) {
    length *= weights.region()[axis].count;
    if (matrix.column_axis == kNone || access[axis].source != matrix.column_axis) continue;
    columns = weights.region()[axis];
    length = 1;
  }
  for (const OpId id : kernel.folded) {
    if (!scales(graph.op(id))) continue;
    const Block& scale = given(graph.op(id).inputs[1]);
    auto next = weights.values().begin();
    for (Count run = 0; next != weights.values().end(); ++run) {
      const double factor = of_column(scale, columns.start + run % columns.count * columns.step);
      for (Count i = 0; i < length; ++i) *next++ *= factor;
    }
  }
}

void DdrContents::fold_bias(const Kernel& kernel, Block& bias) {
  const Graph& graph = storage_.graph();
  const Operator& main = graph.op(kernel.main);
  for_each_index(bias.region(), [&](const Index& index) {
    // Only one of its axes is longer than 1.
    const Count column = std::ranges::max(index);
    double shift = 0;
    if (main.contraction->bias != kNone) {
      shift = of_column(given(input_of(main, main.contraction->bias)), column);
    }
    for (const OpId id : kernel.folded) {
      const Operator& folded = graph.op(id);
      if (scales(folded)) shift *= of_column(given(folded.inputs[1]), column);
      shift += of_column(given(folded.inputs.back()), column);
    }
    bias.at(index) = shift;
  });
}

void DdrContents::write(TensorId tensor, const Block& values) {
  const Tensor& result = storage_.graph().tensor(tensor);
  if (result.producer == kNone || is_view(tensor)) {
    throw VerificationError("stores " + result.name + ", which no operator computes");
  }
  results_.try_emplace(tensor, result).first->second.write(values);
}

const Block* DdrContents::stored(TensorId tensor) const {
  const auto found = results_.find(tensor);
  return found == results_.end() || !found->second.block() ? nullptr : &*found->second.block();
}

SparseTensor& DdrContents::spill_area(const SramRegion& part) {
  return spill_areas_.try_emplace(part.buffer, storage_.graph().tensor(part.tensor)).first->second;
}

}  // namespace cimsim::functional

#include "mapper/group/group_outline.h"

#include <algorithm>
#include <utility>

namespace cimsim {
namespace {

template <class Items, class Item>
bool contains(const Items& items, const Item& item) {
  return std::ranges::find(items, item) != items.end();
}

bool is_private_constant(const Graph& graph, TensorId tensor) {
  return graph.tensor(tensor).is_constant() && graph.tensor(tensor).consumers.size() == 1;
}

// Folding rewrites weights and parameters, so no other operator may use them.
bool can_fold(const Graph& graph, const Kernel& kernel, const Operator& next) {
  const Operator& main = graph.op(kernel.main);
  if (!main.contraction || !kernel.inlined.empty() || next.folds_along == kNone ||
      next.folds_along != main.contraction->column_axis || next.inputs[0] != kernel.result) {
    return false;
  }
  const auto is_private = [&](TensorId tensor) { return is_private_constant(graph, tensor); };
  const Count columns = graph.tensor(main.output).shape[next.folds_along];
  return is_private(main.inputs[static_cast<std::size_t>(main.contraction->stationary)]) &&
         (kernel.bias == kNone ||
          (is_private(kernel.bias) && elements(graph.tensor(kernel.bias).shape) == columns)) &&
         elements(graph.tensor(next.inputs.back()).shape) == columns &&
         std::all_of(next.inputs.begin() + 1, next.inputs.end(), is_private);
}

}  // namespace

void GroupOutline::set(std::span<const OpId> ops, const GroupBoundary& boundary) {
  ops_ = ops;
  boundary_ = boundary;
  only_copies_ = std::ranges::all_of(ops, [&](OpId id) { return graph_.op(id).view.has_value(); });
  results_.clear();
  values_.clear();
  links_.clear();
  link_ends_.clear();
  value_ids_.clear();
  matrices_.clear();
  direct_inputs_.clear();
  const int kernels = form_kernels();
  for (int index = 0; index < kernels; ++index) add_stage(kernels_[index]);
}

// Returns how many there are.
int GroupOutline::form_kernels() {
  int count = 0;
  for (const OpId id : ops_) {
    if (storage().is_view(id)) continue;
    const Operator& op = graph_.op(id);
    direct_inputs_.insert(direct_inputs_.end(), op.inputs.begin(), op.inputs.end());
    if (count == 0 || !flow_.can_inline(graph_.tensor(kernels_[count - 1].result).producer, id)) {
      if (count == kernels_.count()) kernels_.emplace_back();
      Kernel& kernel = kernels_[count++];
      const bool has_bias = op.contraction && op.contraction->bias != kNone;
      kernel.main = id;
      kernel.folded.clear();
      kernel.bias = has_bias ? op.inputs[to_index(op.contraction->bias)] : kNone;
      kernel.inlined.clear();
    } else if (Kernel& kernel = kernels_[count - 1]; can_fold(graph_, kernel, op)) {
      kernel.folded.push_back(id);
      if (kernel.bias == kNone) kernel.bias = op.inputs.back();
    } else {
      kernel.inlined.push_back(id);
    }
    kernels_[count - 1].result = op.output;
  }
  return count;
}

// Its sources are the pending links from `first_pending` on.
int GroupOutline::add_value(TensorId tensor, GroupValue::Origin origin, std::size_t first_pending) {
  Value& value = values_.emplace_back();
  value.tensor = tensor;
  value.origin = origin;
  const auto& warm_tensors = assignment_.residency.warm_tensors;
  if (const auto warm = warm_tensors.find(tensor); warm != warm_tensors.end())
    value.warm_in = warm->second;
  value.on_chip = value.warm_in || contains(boundary_.on_chip, tensor);
  value.dies = contains(boundary_.dying, tensor);
  for (const Link& link : std::span(pending_).subspan(first_pending)) links_.push_back(link);
  pending_.resize(first_pending);
  link_ends_.push_back(links_.size());
  return values_.count() - 1;
}

// A view is loaded as a tensor in its own right, unless the SRAM gets its elements anyway or
// they have different causes.
bool GroupOutline::is_seen_through(TensorId view) const {
  const std::vector<TensorId>& roots = storage().roots(view);
  for (const TensorId root : roots) {
    if (contains(boundary_.on_chip, root) || assignment_.residency.warm_tensors.contains(root) ||
        contains(ops_, graph_.tensor(root).producer) ||
        flow_.read_cause(root) != flow_.read_cause(roots.front())) {
      return true;
    }
  }
  for (TensorId source = view; flow_.is_view(source);) {
    source = graph_.op(graph_.tensor(source).producer).inputs.front();
    if (contains(direct_inputs_, source)) return true;
  }
  return false;
}

int GroupOutline::value_of(TensorId tensor) {
  if (const auto found = value_ids_.find(tensor); found != value_ids_.end()) return found->second;
  const std::size_t first_pending = pending_.size();
  int id = kNone;
  if (flow_.is_view(tensor) && is_seen_through(tensor)) {
    const Operator& view = graph_.op(graph_.tensor(tensor).producer);
    for (int input = 0; std::cmp_less(input, view.inputs.size()); ++input) add_operand(view, input);
    id = add_value(tensor, GroupValue::Origin::view, first_pending);
  } else {
    id = add_value(tensor, GroupValue::Origin::outside, first_pending);
    values_[id].cause =
        only_copies_ ? Cause::read_layout : flow_.read_cause(storage().roots(tensor).front());
  }
  return value_ids_[tensor] = id;
}

// Each stage has its own value for its weights, since each may keep them in another place. Those
// that wait on chip are there only once.
int GroupOutline::matrix_value(TensorId tensor) {
  if (contains(boundary_.on_chip, tensor)) {
    const int id = value_of(tensor);
    values_[id].is_matrix = true;
    return id;
  }
  const int id = add_value(tensor, GroupValue::Origin::outside, pending_.size());
  values_[id].is_matrix = true;
  values_[id].cause = contains(matrices_, tensor) ? Cause::read_weight_reload : Cause::read_weight;
  matrices_.push_back(tensor);
  return id;
}

void GroupOutline::add_operand(const Operator& op, int input, bool stationary) {
  const TensorId tensor = op.inputs[to_index(input)];
  const bool is_matrix = stationary && graph_.tensor(tensor).is_constant();
  const int value = is_matrix ? matrix_value(tensor) : value_of(tensor);
  pending_.push_back({value, &op.access[to_index(input)]});
}

void GroupOutline::add_main_operands(const Kernel& kernel) {
  const Operator& main = graph_.op(kernel.main);
  if (!main.contraction) {
    for (int i = 0; std::cmp_less(i, main.inputs.size()); ++i) add_operand(main, i);
    return;
  }
  add_operand(main, main.contraction->moving);
  add_operand(main, main.contraction->stationary, true);
  if (assignment_.residency.placements.contains(kernel.main)) {
    Value& matrix = values_[pending_.back().value];
    matrix.is_resident = true;
    matrix.on_chip = false;  // another operator may read it in the SRAM
    matrix.warm_in.reset();
  }
  if (main.contraction->bias != kNone) {
    add_operand(main, main.contraction->bias);
  } else if (!kernel.folded.empty()) {
    const Operator& first = graph_.op(kernel.folded.front());
    add_operand(first, static_cast<int>(first.inputs.size()) - 1);
  }
  if (main.contraction->scales != kNone) add_operand(main, main.contraction->scales);
}

void GroupOutline::add_stage(const Kernel& kernel) {
  add_main_operands(kernel);
  TensorId flowing = graph_.op(kernel.folded.empty() ? kernel.main : kernel.folded.back()).output;
  for (const OpId id : kernel.inlined) {
    const Operator& op = graph_.op(id);
    for (int i = 0; std::cmp_less(i, op.inputs.size()); ++i) {
      if (op.inputs[to_index(i)] != flowing) add_operand(op, i);
    }
    flowing = op.output;
  }

  const int id = add_value(kernel.result, GroupValue::Origin::computed, 0);
  results_.push_back(value_ids_[kernel.result] = id);
  Value& result = values_[id];
  const bool read_later = std::ranges::any_of(flow_.readers(kernel.result),
                                              [&](OpId op) { return !contains(ops_, op); });
  const std::optional<Cause> delivery = flow_.delivery(kernel.result);
  result.stored = delivery || (read_later && !result.on_chip);
  result.cause = delivery.value_or(only_copies_ ? Cause::write_layout : Cause::write_activation);
}

std::span<const Link> GroupOutline::sources(int value) const {
  const std::size_t first = value == 0 ? 0 : link_ends_[to_index(value - 1)];
  return std::span(links_).subspan(first, link_ends_[to_index(value)] - first);
}

Bits GroupOutline::bystander_size(std::span<const TensorId> on_chip) const {
  Bits total = assignment_.residency.warm_size(kSharedSram);
  for (const TensorId tensor : on_chip) {
    if (!value_ids_.contains(tensor)) total += storage().packed_size(tensor);
  }
  return total;
}

}  // namespace cimsim

#include "mapper/group/dataflow.h"

namespace cimsim {

Dataflow::Dataflow(const Storage& storage)
    : storage_(&storage),
      readers_(graph().tensors.size()),
      deliveries_(graph().tensors.size()),
      inlined_after_(graph().ops.size()),
      is_view_(graph().tensors.size()) {
  for (OpId id = 0; id < graph().op_count(); ++id) {
    inlined_after_[static_cast<std::size_t>(id)] = find_inlined_after(id);
    is_view_[static_cast<std::size_t>(graph().op(id).output)] = storage.is_view(id);
    if (storage.is_view(id)) continue;
    for (const TensorId input : graph().op(id).inputs) {
      for (const TensorId root : storage.roots(input)) {
        std::vector<OpId>& readers = readers_[static_cast<std::size_t>(root)];
        if (readers.empty() || readers.back() != id) readers.push_back(id);
      }
    }
  }
  for (const TensorId output : graph().outputs) {
    const bool lasts = graph().tensor(output).role == TensorRole::state;
    for (const TensorId root : storage.roots(output)) {
      deliveries_[static_cast<std::size_t>(root)] =
          lasts ? Cause::write_state : Cause::write_output;
    }
  }
}

Cause Dataflow::read_cause(TensorId root) const {
  const Tensor& tensor = graph().tensor(root);
  if (tensor.is_constant()) return Cause::read_weight;
  if (tensor.producer != kNone) return Cause::read_activation;
  return tensor.role == TensorRole::state ? Cause::read_state : Cause::read_input;
}

bool Dataflow::stands_alone(OpId op) const {
  const std::optional<View>& view = graph().op(op).view;
  return view && !storage_->is_view(op) &&
         (view->always_copies || view->kind == View::Kind::reshape);
}

OpId Dataflow::find_inlined_after(OpId op) const {
  const Tensor& result = graph().tensor(graph().op(op).output);
  if (storage_->is_view(op) || stands_alone(op) || result.is_output || result.consumers.size() != 1)
    return kNone;
  const Operator& consumer = graph().op(result.consumers.front());
  const bool fits =
      consumer.kind == OpKind::elementwise && graph().tensor(consumer.output).shape == result.shape;
  return fits ? result.consumers.front() : kNone;
}

}  // namespace cimsim

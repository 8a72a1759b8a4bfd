#include "mapper/group/staged_constants.h"

#include <algorithm>

namespace cimsim {

bool can_be_staged(const Dataflow& flow, const Residency& residency, TensorId tensor) {
  const Tensor& subject = flow.graph().tensor(tensor);
  if (!subject.is_constant() || subject.lookup || subject.consumers.empty() ||
      residency.warm_tensors.contains(tensor)) {
    return false;
  }
  return std::ranges::none_of(subject.consumers, [&](OpId id) {
    const Operator& op = flow.graph().op(id);
    // Only the shift of a folded operator is ever loaded.
    const bool may_vanish = op.folds_along != kNone && subject.consumers.size() == 1;
    return flow.storage().is_view(id) || may_vanish ||
           (residency.placements.contains(id) &&
            op.inputs[to_index(op.contraction->stationary)] == tensor);
  });
}

StagedConstants::StagedConstants(const Dataflow& flow, const Staging& staging,
                                 std::span<const OpId> order) {
  if (staging.empty()) return;
  List<int> positions(flow.graph().ops.size());
  for (std::size_t at = 0; at < order.size(); ++at) positions[order[at]] = static_cast<int>(at);
  for (const auto& [tensor, from] : staging) {
    const auto [first, last] =
        std::ranges::minmax(flow.readers(tensor), {}, [&](OpId op) { return positions[op]; });
    stays_.push_back(
        {tensor, std::min(positions[from], positions[first]), positions[first], positions[last]});
  }
}

Bytes staged_bytes(const Storage& storage, TensorId tensor) {
  return storage.transfer_bytes(tensor, to_region(whole(storage.graph().tensor(tensor).shape)));
}

}  // namespace cimsim

#include "mapper/placement/warm_tensors.h"

#include <fmt/core.h>

#include <algorithm>

namespace cimsim {
namespace {

// New state needs room beside the old until the inference ends.
Bits new_state_size(const Dataflow& flow) {
  Bits size;
  for (const Operator& op : flow.graph().ops) {
    if (flow.delivery(op.output) == Cause::write_state)
      size += flow.storage().packed_size(op.output);
  }
  return size;
}

Bits size_with_idle(const Dataflow& flow, TensorId tensor) {
  return flow.storage().packed_size(tensor) * (1 + flow.graph().tensor(tensor).idle_copies);
}

}  // namespace

std::vector<TensorId> warmable_tensors(const Dataflow& flow, const Residency& residency, OpId op) {
  const Operator& reader = flow.graph().op(op);
  std::vector<TensorId> tensors;
  if (flow.storage().is_view(op)) return tensors;
  for (int input = 0; input < std::ssize(reader.inputs); ++input) {
    if (residency.placements.contains(op) && input == reader.contraction->stationary) continue;
    for (const TensorId root : flow.storage().roots(reader.inputs[to_index(input)])) {
      const Cause cause = flow.read_cause(root);
      const bool lasts = cause == Cause::read_weight || cause == Cause::read_state;
      if (lasts && !flow.graph().tensor(root).lookup && std::ranges::count(tensors, root) == 0) {
        tensors.push_back(root);
      }
    }
  }
  return tensors;
}

bool can_stay_local(const Dataflow& flow, const Chip& chip, const Assignment& assignment, OpId op) {
  const CoreSpec& core = chip.core(assignment.kind_of(op)).spec();
  if (!flow.graph().op(op).contraction || core.count != 1 || core.local_sram.size == Bytes(0))
    return false;
  return std::ranges::all_of(warmable_tensors(flow, assignment.residency, op), [&](TensorId id) {
    const Tensor& tensor = flow.graph().tensor(id);
    return tensor.is_constant() && tensor.consumers == std::vector{op};
  });
}

void keep_warm(const Dataflow& flow, OpId op, int memory, Residency& residency) {
  const auto is_state = [&flow](TensorId tensor) {
    return flow.read_cause(tensor) == Cause::read_state;
  };
  for (const TensorId tensor : warmable_tensors(flow, residency, op)) {
    const bool first_state =
        is_state(tensor) && std::ranges::none_of(residency.warm_tensors, [&](const auto& kept) {
          return is_state(kept.first);
        });
    if (!residency.warm_tensors.emplace(tensor, memory).second) continue;
    residency.warm_sizes[memory] +=
        size_with_idle(flow, tensor) + (first_state ? new_state_size(flow) : Bits(0));
  }
}

void check_warm_sizes(const Chip& chip, const Residency& residency, const std::string& place) {
  for (const auto& [memory, size] : residency.warm_sizes) {
    const Bytes capacity =
        memory == kSharedSram ? chip.arch().sram.size : chip.core(memory).spec().local_sram.size;
    if (size <= to_bits(capacity)) continue;
    throw InputError(
        place,
        fmt::format("the tensors that are to stay warm take {} B of an SRAM of {} B; name fewer",
                    to_bytes(size).value(), capacity.value()));
  }
}

std::map<OpId, int> warm_operators(const Dataflow& flow, const Residency& residency) {
  std::map<OpId, int> operators;
  const auto is_warm = [&residency](TensorId tensor) {
    return residency.warm_tensors.contains(tensor);
  };
  for (OpId op = 0; op < flow.graph().op_count(); ++op) {
    const std::vector<TensorId> tensors = warmable_tensors(flow, residency, op);
    if (!tensors.empty() && std::ranges::all_of(tensors, is_warm)) {
      operators[op] = residency.warm_tensors.at(tensors.front());
    }
  }
  return operators;
}

}  // namespace cimsim

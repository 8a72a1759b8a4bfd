#include "mapper/search/fusion_policy.h"

#include <algorithm>

namespace cimsim {
namespace {

constexpr int kContractionsInChain = 3;
// A fork whose branches run further than this, such as a mask that every layer reads, opens no
// block.
constexpr int kContractionsInBlock = 16;
// Each part of a concat is a value of every group that reads it. With more parts than this, as
// after an unrolled recurrence, those few groups would take most of the search's time.
constexpr std::size_t kMostPartsInLongGroup = 128;

bool reads_many_parts(const Dataflow& flow, OpId op) {
  if (flow.storage().is_view(op)) return false;
  std::size_t parts = 0;
  for (const TensorId input : flow.graph().op(op).inputs)
    parts += flow.storage().roots(input).size();
  return parts > kMostPartsInLongGroup;
}

class Policy {
 public:
  Policy(const Dataflow& flow, const List<OpId>& order)
      : flow_(flow), graph_(flow.graph()), order_(order), last_uses_(graph_.tensors.size(), kNone) {
    for (int position = 0; position < order.count(); ++position) {
      for (const TensorId input : at(position).inputs) last_uses_[input] = position;
    }
  }

  int group_end(int begin, Fusion fusion) const {
    if (fusion == Fusion::none || flow_.stands_alone(order_[begin])) return begin + 1;
    if (fusion == Fusion::pairs) return std::min(after_inlined(begin + 1), begin + 2);
    if (fusion == Fusion::pattern) return pattern_end(begin);
    const int block = block_end(begin);
    return block == kNone ? chain_end(begin) : after_inlined(block);
  }

 private:
  const Operator& at(int position) const { return graph_.op(order_[position]); }

  bool is_norm(int position) const {
    return at(position).kind == OpKind::reduction &&
           std::ranges::count(at(position).whole_axes, true) > 0;
  }

  // Whether the operator here is the only consumer of the one before it.
  bool continues(int position) const {
    if (position == order_.count() || flow_.stands_alone(order_[position])) return false;
    const Tensor& result = graph_.tensor(at(position - 1).output);
    return !result.is_output && result.consumers == std::vector{order_[position]};
  }

  int after_inlined(int end) const {
    while (end < order_.count() && flow_.can_inline(order_[end - 1], order_[end])) ++end;
    return end;
  }

  int pattern_end(int begin) const {
    const bool is_chain = at(begin).kind == OpKind::elementwise;
    if (!is_chain && !at(begin).contraction && !is_norm(begin)) return begin + 1;
    const int end = after_inlined(begin + 1);
    return is_chain && continues(end) && is_norm(end) ? after_inlined(end + 1) : end;
  }

  // The position after the join of the branches from a tensor that the operator here shares.
  int join_end(int begin, TensorId fork) const {
    int reach = last_uses_[fork];
    int contractions = 0;
    for (int position = begin; position < order_.count(); ++position) {
      if (flow_.stands_alone(order_[position])) return position;
      contractions += at(position).contraction ? 1 : 0;
      if (contractions > kContractionsInBlock) return kNone;
      if (position >= reach) return position + 1;
      reach = std::max(reach, last_uses_[at(position).output]);
    }
    return order_.count();
  }

  int block_end(int begin) const {
    for (const TensorId input : at(begin).inputs) {
      if (graph_.tensor(input).is_constant() || last_uses_[input] == begin) continue;
      if (const int end = join_end(begin, input); end != kNone) return end;
    }
    return kNone;
  }

  int chain_end(int begin) const {
    int contractions = at(begin).contraction ? 1 : 0;
    int end = begin + 1;
    for (; continues(end); ++end) {
      contractions += at(end).contraction ? 1 : 0;
      if (contractions > kContractionsInChain) break;
    }
    return end;
  }

  const Dataflow& flow_;
  const Graph& graph_;
  const List<OpId>& order_;
  List<int> last_uses_;  ///< a position, for each tensor
};

}  // namespace

std::vector<OpRange> fixed_groups(const Dataflow& flow, const List<OpId>& order, Fusion fusion) {
  const Policy policy(flow, order);
  std::vector<OpRange> groups;
  for (int begin = 0; begin < order.count(); begin = groups.back().end) {
    groups.push_back({begin, policy.group_end(begin, fusion)});
  }
  return groups;
}

OpId fusion_stopper(const Dataflow& flow, std::span<const OpId> ops) {
  const auto working =
      std::ranges::count_if(ops, [&](OpId op) { return !flow.storage().is_view(op); });
  const auto copy = std::ranges::find_if(ops, [&](OpId op) { return flow.stands_alone(op); });
  return working > 1 && copy != ops.end() ? *copy : kNone;
}

std::vector<OpRange> candidate_groups(const Dataflow& flow, const List<OpId>& order) {
  std::vector<OpRange> groups;
  for (const Fusion fusion : {Fusion::none, Fusion::pairs, Fusion::pattern, Fusion::naive}) {
    const std::vector<OpRange> fixed = fixed_groups(flow, order, fusion);
    groups.insert(groups.end(), fixed.begin(), fixed.end());
  }
  const List<int> bounds = unit_bounds(flow, order);
  const auto stands_alone = [&](OpId op) {
    return flow.stands_alone(op) || reads_many_parts(flow, op);
  };
  int first = 0;  // of the units that may share a group with the latest
  for (int end = 1; end < bounds.count(); ++end) {
    const OpRange unit{bounds[end - 1], bounds[end]};
    const bool is_alone = std::ranges::any_of(ops_of(order, unit), stands_alone);
    first = std::max(first, is_alone ? end - 1 : end - kMostUnitsInGroup);
    for (int begin = first; begin < end; ++begin) groups.push_back({bounds[begin], unit.end});
    if (is_alone) first = end;
  }
  std::ranges::sort(groups);
  groups.erase(std::ranges::unique(groups).begin(), groups.end());
  return groups;
}

}  // namespace cimsim

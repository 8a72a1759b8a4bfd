#include "mapper/search/fusion_policy.h"

#include <algorithm>

namespace cimsim {
namespace {

constexpr int kContractionsInChain = 3;
// A fork whose branches run further than this, such as a mask that every layer reads, opens no
// block.
constexpr int kContractionsInBlock = 16;

class Policy {
 public:
  Policy(const Dataflow& flow, const List<OpId>& order)
      : flow_(flow), graph_(flow.graph()), order_(order), positions_(order.size()) {
    for (int position = 0; position < order.count(); ++position) {
      positions_[order[position]] = position;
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

  int last_use(TensorId tensor) const {
    int last = kNone;
    for (const OpId op : graph_.tensor(tensor).consumers) last = std::max(last, positions_[op]);
    return last;
  }

  // The position after the join of the branches from a tensor that the operator here shares.
  int join_end(int begin, TensorId fork) const {
    int reach = last_use(fork);
    int contractions = 0;
    for (int position = begin; position < order_.count(); ++position) {
      if (flow_.stands_alone(order_[position])) return position;
      contractions += at(position).contraction ? 1 : 0;
      if (contractions > kContractionsInBlock) return kNone;
      if (position >= reach) return position + 1;
      reach = std::max(reach, last_use(at(position).output));
    }
    return order_.count();
  }

  int block_end(int begin) const {
    for (const TensorId input : at(begin).inputs) {
      if (graph_.tensor(input).is_constant() || last_use(input) == begin) continue;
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
  List<int> positions_;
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
  for (int first = 0; first + 1 < bounds.count(); ++first) {
    for (int end = first + 1; end <= std::min(first + kMostUnitsInGroup, bounds.count() - 1);
         ++end) {
      const OpRange run{bounds[first], bounds[end]};
      if (fusion_stopper(flow, ops_of(order, run)) == kNone) groups.push_back(run);
    }
  }
  std::ranges::sort(groups);
  groups.erase(std::ranges::unique(groups).begin(), groups.end());
  return groups;
}

}  // namespace cimsim

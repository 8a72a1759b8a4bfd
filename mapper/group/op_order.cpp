#include "mapper/group/op_order.h"

#include <algorithm>

namespace cimsim {
namespace {

class Orderer {
 public:
  explicit Orderer(const Dataflow& flow)
      : flow_(flow), graph_(flow.graph()), placed_(graph_.ops.size(), false) {}

  List<OpId> order() {
    for (OpId op = 0; op < graph_.op_count(); ++op) {
      if (is_placed(op)) continue;
      place_chain(op);
      if (graph_.op(op).contraction && !feeds_join(op)) place_siblings(op);
    }
    return std::move(order_);
  }

 private:
  bool is_placed(OpId op) const { return op == kNone || placed_[static_cast<std::size_t>(op)]; }

  bool is_ready(OpId op) const {
    return !is_placed(op) && std::ranges::all_of(graph_.op(op).inputs, [&](TensorId input) {
      return is_placed(graph_.tensor(input).producer);
    });
  }

  OpId follower(OpId op) const {
    const std::vector<OpId>& consumers = graph_.tensor(graph_.op(op).output).consumers;
    if (consumers.size() != 1) return kNone;
    const OpId next = consumers.front();
    return flow_.storage().is_view(next) || flow_.can_inline(op, next) ? next : kNone;
  }

  void place_chain(OpId op) {
    do {
      placed_[static_cast<std::size_t>(op)] = true;
      order_.push_back(op);
      op = follower(op);
    } while (op != kNone && is_ready(op));
  }

  bool feeds_join(OpId op) const {
    for (op = follower(op); op != kNone && !flow_.storage().is_view(op); op = follower(op)) {
      const auto data = std::ranges::count_if(graph_.op(op).inputs, [&](TensorId input) {
        return !graph_.tensor(input).is_constant();
      });
      if (data > 1) return true;
    }
    return false;
  }

  TensorId moving_input(OpId op) const {
    return graph_.op(op).inputs[static_cast<std::size_t>(graph_.op(op).contraction->moving)];
  }

  void place_siblings(OpId op) {
    for (const OpId other : graph_.tensor(moving_input(op)).consumers) {
      if (graph_.op(other).contraction && moving_input(other) == moving_input(op) &&
          is_ready(other) && !feeds_join(other)) {
        place_chain(other);
      }
    }
  }

  const Dataflow& flow_;
  const Graph& graph_;
  std::vector<bool> placed_;
  List<OpId> order_;
};

}  // namespace

List<OpId> mapping_order(const Dataflow& flow) { return Orderer(flow).order(); }

List<int> unit_bounds(const Dataflow& flow, const List<OpId>& order) {
  List<int> bounds{0};
  OpId last = kNone;
  for (int position = 0; position < order.count(); ++position) {
    const OpId op = order[position];
    if (flow.storage().is_view(op)) continue;
    if (last != kNone && !flow.can_inline(last, op)) bounds.push_back(position);
    last = op;
  }
  bounds.push_back(order.count());
  return bounds;
}

}  // namespace cimsim

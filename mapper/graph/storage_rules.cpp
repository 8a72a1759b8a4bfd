#include "mapper/graph/storage_rules.h"

#include <numeric>

#include "mapper/graph/storage_addressing.h"

namespace cimsim {
namespace {

bool is_kind(const Operator& op, View::Kind kind) { return op.view && op.view->kind == kind; }

/// Sets of tensors that share a layout.
class Families {
 public:
  explicit Families(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  TensorId head(TensorId id) {
    while (parents_[to_index(id)] != id)
      id = parents_[to_index(id)] = parents_[to_index(parents_[to_index(id)])];
    return id;
  }
  void link(TensorId a, TensorId b) { parents_[to_index(head(a))] = head(b); }

 private:
  std::vector<TensorId> parents_;
};

bool follows_data(const Tensor& tensor) {
  return tensor.role != TensorRole::weight && tensor.role != TensorRole::parameter &&
         !tensor.lookup;
}

std::vector<bool> channels_last_tensors(const Graph& graph) {
  // The family of the id after the last tensor's is the channels-last one.
  const auto marker = static_cast<TensorId>(graph.tensors.size());
  Families families(graph.tensors.size() + 1);
  for (const Operator& op : graph.ops) {
    if (op.channels_last) families.link(op.output, marker);
    if (op.reads_channels_last) families.link(op.inputs[0], marker);
    if (!op.channels_last && op.kind != OpKind::elementwise && !is_kind(op, View::Kind::concat) &&
        !is_kind(op, View::Kind::slice)) {
      continue;
    }
    for (const TensorId input : op.inputs) {
      const Tensor& tensor = graph.tensor(input);
      if (follows_data(tensor) && tensor.shape.rank() == graph.tensor(op.output).shape.rank()) {
        families.link(input, op.output);
      }
    }
  }
  std::vector<bool> result;
  for (TensorId id = 0; id < marker; ++id) {
    const Layout layout = graph.tensor(id).layout;
    result.push_back(layout == Layout::automatic ? families.head(id) == families.head(marker)
                                                 : layout == Layout::channels_last);
  }
  return result;
}

/// Whether two orders of a shape's axes put its elements in the same sequence.
bool same_sequence(const Shape& shape, const PerAxis<int>& a, const PerAxis<int>& b) {
  const auto long_axes = [&](const PerAxis<int>& order) {
    PerAxis<int> axes;
    for (const int axis : order) {
      if (shape[axis] > 1) axes.push_back(axis);
    }
    return axes;
  };
  return long_axes(a) == long_axes(b);
}

/// Decides for one operator after another.
class ViewChooser {
 public:
  ViewChooser(const Graph& graph, const std::vector<PerAxis<int>>& orders)
      : graph_(graph),
        orders_(orders),
        views_(graph.ops.size()),
        placed_(graph.tensors.size()),
        origins_(graph.tensors.size()) {
    for (std::size_t id = 0; id < origins_.size(); ++id) {
      const Tensor& tensor = graph.tensors[id];
      origins_[id].computed = tensor.producer != kNone;
      origins_[id].foreign = tensor.producer == kNone && tensor.role != TensorRole::state;
    }
  }

  std::vector<bool> choose() && {
    for (OpId id = 0; id < graph_.op_count(); ++id) {
      const Operator& op = graph_.op(id);
      if (!can_be_view(op)) continue;
      views_[to_index(id)] = true;
      origins_[to_index(op.output)] = origin_as_view(op);
      if (is_kind(op, View::Kind::concat)) place_parts(op);
    }
    return std::move(views_);
  }

 private:
  /// What a tensor's elements are part of.
  struct Origin {
    bool computed = false;  ///< some operator's result
    bool foreign = false;   ///< an input or a constant, or more elements than it shows
  };

  Origin origin_as_view(const Operator& op) const {
    Origin origin{.foreign = is_kind(op, View::Kind::slice)};
    for (const TensorId input : op.inputs) {
      const bool copied = is_kind(op, View::Kind::concat) && is_alias(input);
      origin.computed = origin.computed || copied || origins_[to_index(input)].computed;
      origin.foreign = origin.foreign || (!copied && origins_[to_index(input)].foreign);
    }
    return origin;
  }

  bool can_be_view(const Operator& op) const {
    if (!op.view || op.view->always_copies) return false;
    const Tensor& result = graph_.tensor(op.output);
    for (const TensorId input : op.inputs) {
      const Tensor& source = graph_.tensor(input);
      if (source.bits != result.bits || source.role == TensorRole::parameter) return false;
    }
    if (result.is_output || result.role == TensorRole::state) {
      const Origin origin = origin_as_view(op);
      if (origin.foreign || !origin.computed) return false;
    }
    if (is_kind(op, View::Kind::concat)) return can_place_parts(op);
    if (!is_kind(op, View::Kind::reshape)) return true;
    return std::ranges::all_of(
        matching_runs(graph_.tensor(op.inputs[0]).shape, result.shape),
        [](const AxisRun& run) { return run.from.size() == 1 || run.to.size() == 1; });
  }

  /// The result of a view other than a concat.
  bool is_alias(TensorId id) const {
    const OpId producer = graph_.tensor(id).producer;
    return producer != kNone && views_[to_index(producer)] &&
           !is_kind(graph_.op(producer), View::Kind::concat);
  }

  bool can_place_parts(const Operator& op) const {
    // Copying the few new rows of a cache is better than copying the cache.
    const bool extends_state = std::ranges::any_of(op.inputs, [&](TensorId id) {
      return graph_.tensor(id).role == TensorRole::state && graph_.tensor(id).producer == kNone;
    });
    return std::ranges::all_of(op.inputs, [&](TensorId id) {
      const Tensor& part = graph_.tensor(id);
      return !placed_[to_index(id)] && !part.is_constant() && (extends_state || !is_alias(id)) &&
             std::ranges::count(op.inputs, id) == 1 &&
             (part.layout == Layout::automatic ||
              same_sequence(part.shape, orders_[to_index(id)], orders_[to_index(op.output)]));
    });
  }

  void place_parts(const Operator& op) {
    for (const TensorId id : op.inputs) {
      placed_[to_index(id)] = true;
      if (!is_alias(id)) continue;
      views_[to_index(graph_.tensor(id).producer)] = false;
      origins_[to_index(id)] = {.computed = true};
    }
  }

  const Graph& graph_;
  const std::vector<PerAxis<int>>& orders_;
  std::vector<bool> views_;
  std::vector<bool> placed_;  ///< in a concat
  std::vector<Origin> origins_;
};

}  // namespace

std::vector<PerAxis<int>> own_orders(const Graph& graph) {
  const std::vector<bool> channels_last = channels_last_tensors(graph);
  std::vector<PerAxis<int>> orders;
  for (const Tensor& tensor : graph.tensors) {
    PerAxis<int> order(tensor.shape.rank());
    std::iota(order.begin(), order.end(), 0);
    if (channels_last[orders.size()] && order.rank() > 2) {
      std::rotate(order.begin() + 1, order.begin() + 2, order.end());
    }
    orders.push_back(order);
  }
  // A weight matrix lies column by column.
  for (const Operator& op : graph.ops) {
    if (!op.contraction) continue;
    const TensorId matrix = op.inputs[to_index(op.contraction->stationary)];
    if (graph.tensor(matrix).role != TensorRole::weight) continue;
    const Access& access = op.access[to_index(op.contraction->stationary)];
    std::ranges::sort(orders[to_index(matrix)], {}, [&](int axis) {
      const int source = access[axis].source;
      return std::pair(source == AxisMap::kFixed || source == AxisMap::kReduction, axis);
    });
  }
  return orders;
}

std::vector<bool> allowed_views(const Graph& graph, const std::vector<PerAxis<int>>& orders) {
  return ViewChooser(graph, orders).choose();
}

}  // namespace cimsim

#include "mapper/graph/storage.h"

#include <fmt/core.h>

#include "common/text.h"
#include "mapper/graph/storage_addressing.h"
#include "mapper/graph/storage_rules.h"

namespace cimsim {
namespace {

/// A multiple of every DDR device's burst.
constexpr Count kAlignment = 256;
/// The mapper and the executor look through views by recursion.
constexpr int kLongestViewChain = 1000;

/// Gives every tensor its place.
class Placer {
 public:
  Placer(const Graph& graph, Count parameter_bits)
      : graph_(graph),
        parameter_bits_(parameter_bits),
        orders_(own_orders(graph)),
        views_(allowed_views(graph, orders_)),
        parts_(graph.tensors.size()),
        addressings_(graph.tensors.size()) {
    for (OpId id = 0; id < graph.op_count(); ++id) {
      if (views_[to_index(id)] && graph.op(id).view->kind == View::Kind::concat) {
        list_parts(graph.op(id));
      }
    }
    for (TensorId id = 0; to_index(id) < graph.tensors.size(); ++id) {
      if (graph.tensor(id).producer == kNone) place(id);
    }
    for (const Operator& op : graph.ops) place(op.output);
  }

  const std::vector<bool>& views() const { return views_; }
  const Addressing& addressing(TensorId id) const { return *addressings_[to_index(id)]; }
  Bytes size() const { return Bytes(end_); }
  const std::vector<Interval>& areas() const { return areas_; }

 private:
  struct Part {
    TensorId whole = kNone;
    Region region;
  };

  void list_parts(const Operator& concat) {
    Count start = 0;
    for (const TensorId id : concat.inputs) {
      Region region = to_region(whole(graph_.tensor(id).shape));
      region[concat.view->axis].start = start;
      start += region[concat.view->axis].count;
      parts_[to_index(id)] = {concat.output, region};
    }
  }

  void place(TensorId id) {
    // A chain of nested concats can be too long for recursion.
    std::vector<TensorId> pending;
    for (; id != kNone && !addressings_[to_index(id)]; id = parts_[to_index(id)].whole)
      pending.push_back(id);
    for (; !pending.empty(); pending.pop_back()) {
      addressings_[to_index(pending.back())] = addressing_for(pending.back());
    }
  }

  Addressing addressing_for(TensorId id) {
    const Tensor& tensor = graph_.tensor(id);
    const Part& part = parts_[to_index(id)];
    if (part.whole != kNone) return sliced(addressing(part.whole), part.region);
    if (tensor.lookup) return looked_up(tensor);
    if (tensor.producer == kNone || !views_[to_index(tensor.producer)]) return allocate(id);
    const Operator& op = graph_.op(tensor.producer);
    if (op.view->kind == View::Kind::concat) return allocate(id);

    const auto view =
        viewed(addressing(op.inputs[0]), graph_.tensor(op.inputs[0]).shape, tensor.shape, *op.view);
    if (view &&
        (tensor.layout == Layout::automatic || lies_in_order(*view, orders_[to_index(id)]))) {
      return *view;
    }
    views_[to_index(tensor.producer)] = false;
    return allocate(id);
  }

  static bool lies_in_order(const Addressing& addressing, const PerAxis<int>& order) {
    Count stride = 0;
    for (int i = order.rank() - 1; i >= 0; --i) {
      for (const Digit& digit : addressing.axes[to_index(order[i])].digits) {
        if (digit.stride < stride) return false;
        stride = digit.stride;
      }
    }
    return true;
  }

  Addressing allocate(TensorId id) {
    const Tensor& tensor = graph_.tensor(id);
    Addressing result = packed(tensor.shape, orders_[to_index(id)]);
    result.bits = tensor.role == TensorRole::parameter ? parameter_bits_ : tensor.stored_bits();
    result.address = end_;
    const Count count = elements(tensor.shape);
    Count room = ceil_div(checked_mul(count, result.bits), 8);
    for (const OpId consumer : tensor.consumers) {
      const auto& contraction = graph_.op(consumer).contraction;
      if (!contraction || tensor.role != TensorRole::weight) continue;
      const Count rows = contraction->reduction * contraction->taps;
      room = std::max(room, ceil_div(count, rows) * ceil_div(rows * result.bits, 8));
    }
    end_ = checked_add(end_, checked_mul(round_up(room, kAlignment), 1 + tensor.idle_copies));
    areas_.push_back({result.address, end_});
    return result;
  }

  Addressing looked_up(const Tensor& tensor) {
    const Shape& table = graph_.tensor(tensor.lookup->table).shape;
    place(tensor.lookup->table);
    PerAxis<int> row_major;
    for (int axis = 0; axis < tensor.shape.rank(); ++axis) row_major.push_back(axis);
    Addressing result = packed(tensor.shape, row_major);
    result.bits = tensor.bits;
    result.address = addressing(tensor.lookup->table).address;
    result.table_rows = table[0];
    result.row_length = elements(table) / table[0];
    for (AxisAddressing& axis : result.axes) {
      for (Digit& digit : axis.digits) digit.stride += digit.stride / result.row_length;
    }
    return result;
  }

  const Graph& graph_;
  Count parameter_bits_;
  std::vector<PerAxis<int>> orders_;
  std::vector<bool> views_;
  std::vector<Part> parts_;
  std::vector<std::optional<Addressing>> addressings_;
  Count end_ = 0;
  std::vector<Interval> areas_;
};

void refuse_long_view_chains(const Graph& graph, const std::vector<bool>& views) {
  std::vector<int> depths(graph.tensors.size());
  for (OpId id = 0; id < graph.op_count(); ++id) {
    if (!views[to_index(id)]) continue;
    int& depth = depths[to_index(graph.op(id).output)];
    for (const TensorId input : graph.op(id).inputs)
      depth = std::max(depth, depths[to_index(input)] + 1);
    if (depth > kLongestViewChain) {
      throw InputError(fmt::format(
          "operator {} exceeds the limit of {} transposes, slices, reshapes and concats in a row; "
          "merge them, or put a relayout among them",
          excerpt(graph.op(id).name), kLongestViewChain));
    }
  }
}

std::vector<std::vector<TensorId>> find_roots(const Graph& graph, const std::vector<bool>& views) {
  std::vector<std::vector<TensorId>> roots;
  for (TensorId id = 0; to_index(id) < graph.tensors.size(); ++id) roots.push_back({id});
  for (OpId id = 0; id < graph.op_count(); ++id) {
    if (!views[to_index(id)]) continue;
    std::vector<TensorId>& own = roots[to_index(graph.op(id).output)];
    own.clear();
    for (const TensorId input : graph.op(id).inputs) {
      own.insert(own.end(), roots[to_index(input)].begin(), roots[to_index(input)].end());
    }
  }
  return roots;
}

}  // namespace

struct Storage::Placements {
  const Graph* graph = nullptr;
  Bytes size;
  std::vector<bool> views;
  std::vector<std::vector<TensorId>> roots;
  std::vector<Interval> areas;
  std::vector<RunFinder> tensors;
};

Storage::Storage(const Graph& graph, Count parameter_bits) {
  const Placer placer(graph, parameter_bits);
  refuse_long_view_chains(graph, placer.views());
  Placements all{&graph, placer.size(), placer.views(), find_roots(graph, placer.views()),
                 placer.areas()};
  for (TensorId id = 0; to_index(id) < graph.tensors.size(); ++id) {
    all.tensors.emplace_back(placer.addressing(id));
  }
  placements_ = std::make_unique<const Placements>(std::move(all));
}

Storage::~Storage() = default;

const Graph& Storage::graph() const { return *placements_->graph; }

Count Storage::bits(TensorId tensor) const {
  return placements_->tensors[to_index(tensor)].addressing().bits;
}

Bytes Storage::size() const { return placements_->size; }

bool Storage::is_view(OpId op) const { return placements_->views[to_index(op)]; }

const std::vector<TensorId>& Storage::roots(TensorId tensor) const {
  return placements_->roots[to_index(tensor)];
}

PerAxis<int> Storage::memory_order(TensorId tensor) const {
  return placements_->tensors[to_index(tensor)].addressing().order;
}

Bytes Storage::transfer_bytes(TensorId tensor, const Region& region) const {
  return placements_->tensors[to_index(tensor)].bytes(region);
}

RunShape Storage::run_shape(TensorId tensor, const Region& region) const {
  return placements_->tensors[to_index(tensor)].shape(region);
}

void Storage::append_runs(TensorId tensor, const Region& region,
                          std::vector<StridedRuns>& runs) const {
  placements_->tensors[to_index(tensor)].append(region, runs);
}

const std::vector<Interval>& Storage::areas() const { return placements_->areas; }

std::size_t Storage::area_at(Count address) const {
  return to_index(std::ranges::upper_bound(areas(), address, {}, &Interval::begin) -
                  areas().begin() - 1);
}

Count Storage::address(TensorId tensor) const {
  const Addressing& addressing = placements_->tensors[to_index(tensor)].addressing();
  return addressing.address + addressing.offset * addressing.bits / 8;
}

}  // namespace cimsim

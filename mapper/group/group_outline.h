#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>

#include "mapper/group/dataflow.h"
#include "mapper/group/group_graph.h"

namespace cimsim {

/// What a group finds in the SRAM, and leaves there.
struct GroupBoundary {
  std::span<const TensorId> on_chip;  ///< the tensors that wait on chip before or after the group
  std::span<const TensorId> dying;    ///< those of them that no later group reads
};

/// Which kernels and values a group has, and how they are linked: the first step of building it.
/// That is enough to tell whether its like has been searched, and a search outlines far more groups
/// than it builds. So one outline serves them all in turn, and reuses its memory.
class GroupOutline {
 public:
  /// A tensor and its part in the group. The members are those of GroupValue.
  struct Value {
    TensorId tensor = kNone;
    GroupValue::Origin origin = GroupValue::Origin::outside;
    bool on_chip = false;
    bool dies = false;
    bool stored = false;
    bool is_matrix = false;
    bool is_resident = false;
    std::optional<int> warm_in;
    Cause cause = Cause::read_activation;

    friend bool operator==(const Value&, const Value&) = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const Value& value) {
      const int role = (value.on_chip ? 1 : 0) + (value.dies ? 2 : 0) + (value.stored ? 4 : 0);
      return Hash::combine(std::move(hash), Count{8} * value.tensor + role);
    }
  };

  /// Both must outlive it.
  GroupOutline(const Dataflow& flow, const Assignment& assignment)
      : flow_(flow), graph_(flow.graph()), assignment_(assignment) {}

  void set(std::span<const OpId> ops, const GroupBoundary& boundary);

  const Storage& storage() const { return flow_.storage(); }
  const Assignment& assignment() const { return assignment_; }
  int stage_count() const { return results_.count(); }
  const Kernel& kernel(int stage) const { return kernels_[stage]; }
  /// The value that a stage computes.
  int result(int stage) const { return results_[stage]; }
  /// Each after its sources.
  const List<Value>& values() const { return values_; }
  /// A view's inputs, or its stage's operands.
  std::span<const Link> sources(int value) const;
  /// What takes up the group's room in the SRAM and is not its own: those of these tensors that are
  /// no values of it, and all warm ones.
  Bits bystander_size(std::span<const TensorId> on_chip) const;

 private:
  int form_kernels();
  int add_value(TensorId tensor, GroupValue::Origin origin, std::size_t first_pending);
  bool is_seen_through(TensorId view) const;
  int value_of(TensorId tensor);
  int matrix_value(TensorId tensor);
  void add_operand(const Operator& op, int input, bool stationary = false);
  void add_main_operands(const Kernel& kernel);
  void add_stage(const Kernel& kernel);

  const Dataflow& flow_;
  const Graph& graph_;
  const Assignment& assignment_;
  std::span<const OpId> ops_;  ///< this and the boundary only during `set`
  GroupBoundary boundary_;
  bool only_copies_ = false;
  List<Kernel> kernels_;  ///< those beyond `stage_count` are left from earlier groups
  List<int> results_;
  List<Value> values_;
  std::vector<Link> links_;             ///< the sources of one value after the other
  std::vector<std::size_t> link_ends_;  ///< for each value
  std::vector<Link> pending_;           ///< of values whose sources are still being found
  absl::flat_hash_map<TensorId, int> value_ids_;
  std::vector<TensorId> matrices_;
  std::vector<TensorId> direct_inputs_;  ///< of its operators that are no views
};

}  // namespace cimsim

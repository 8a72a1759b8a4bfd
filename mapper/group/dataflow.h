#pragma once

#include <optional>
#include <vector>

#include "mapper/graph/storage.h"
#include "mapper/plan/traffic.h"

namespace cimsim {

/// Who really reads each tensor, once views are looked through.
class Dataflow {
 public:
  explicit Dataflow(const Storage& storage);

  const Storage& storage() const { return *storage_; }
  const Graph& graph() const { return storage_->graph(); }

  /// The operators that read a tensor, directly or through views; rising. `root` is no view.
  const std::vector<OpId>& readers(TensorId root) const {
    return readers_[static_cast<std::size_t>(root)];
  }
  /// Set if the tensor is, or is part of, an output of the network.
  std::optional<Cause> delivery(TensorId root) const {
    return deliveries_[static_cast<std::size_t>(root)];
  }
  bool is_view(TensorId tensor) const { return is_view_[static_cast<std::size_t>(tensor)]; }
  /// Why the tensor is read from DDR the first time.
  Cause read_cause(TensorId root) const;
  /// A copy that tiles do not survive, so that it shares its group with no other computation.
  bool stands_alone(OpId op) const;
  /// Whether `next` is element-wise, and can take the result of `op` as it leaves the core.
  bool can_inline(OpId op, OpId next) const {
    return inlined_after_[static_cast<std::size_t>(op)] == next;
  }

 private:
  OpId find_inlined_after(OpId op) const;

  const Storage* storage_;
  std::vector<std::vector<OpId>> readers_;
  std::vector<std::optional<Cause>> deliveries_;
  // A search asks for these millions of times.
  std::vector<OpId> inlined_after_;
  std::vector<bool> is_view_;
};

}  // namespace cimsim

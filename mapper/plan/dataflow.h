#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "mapper/graph/storage.h"
#include "mapper/plan/traffic.h"

namespace cimsim {

class Chip;
struct Residency;

/// Who really reads each tensor, once views are looked through, and which weights need no reading.
class Dataflow {
 public:
  /// With no resident weights.
  explicit Dataflow(const Storage& storage);
  Dataflow(const Storage& storage, const Chip& chip);

  const Storage& storage() const { return *storage_; }
  const Graph& graph() const { return storage_->graph(); }
  const Residency& residency() const { return *residency_; }

  /// The operators, no views, that read a tensor that is no view; rising.
  const std::vector<OpId>& readers(TensorId root) const {
    return readers_[static_cast<std::size_t>(root)];
  }
  /// Set if the tensor is, or is part of, an output of the network.
  std::optional<Cause> delivery(TensorId root) const {
    return deliveries_[static_cast<std::size_t>(root)];
  }
  bool is_view(TensorId tensor) const;
  /// Why the tensor is read from DDR the first time.
  Cause read_cause(TensorId root) const;
  /// A copy that tiles do not survive, so that it shares its group with no other computation.
  bool stands_alone(OpId op) const;
  /// Whether `next` is element-wise, and can take the result of `op` as it leaves the core.
  bool can_inline(OpId op, OpId next) const;

 private:
  const Storage* storage_;
  std::shared_ptr<const Residency> residency_;
  std::vector<std::vector<OpId>> readers_;
  std::vector<std::optional<Cause>> deliveries_;
};

}  // namespace cimsim

#pragma once

#include <span>
#include <vector>

#include "mapper/group/dataflow.h"
#include "mapper/plan/plan.h"

namespace cimsim {

/// Whether the tensor is a constant that its readers take as it is, from DDR.
bool can_be_staged(const Dataflow& flow, const Residency& residency, TensorId tensor);

/// When a plan's staged constants are in the SRAM, by positions in its order of operators.
class StagedConstants {
 public:
  struct Stay {
    TensorId tensor = kNone;
    int loaded = 0;  ///< no later than the first read
    int first_read = 0;
    int last_read = 0;
  };

  StagedConstants(const Dataflow& flow, const Staging& staging, std::span<const OpId> order);

  const std::vector<Stay>& stays() const { return stays_; }
  /// Adds those that are on chip while the operators from `begin` to before `end` run, and to
  /// `dying` the ones that these are the last to read.
  template <class Tensors>
  void add_present(int begin, int end, Tensors& on_chip, Tensors& dying) const {
    for (const Stay& stay : stays_) {
      if (stay.loaded >= end || stay.last_read < begin) continue;
      on_chip.push_back(stay.tensor);
      if (stay.last_read < end) dying.push_back(stay.tensor);
    }
  }

 private:
  std::vector<Stay> stays_;
};

/// What the load of a staged constant moves.
Bytes staged_bytes(const Storage& storage, TensorId tensor);

}  // namespace cimsim

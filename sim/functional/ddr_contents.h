#pragma once

#include <map>

#include "mapper/graph/storage.h"
#include "mapper/program/command.h"
#include "sim/functional/elements.h"
#include "sim/reference/interpreter.h"

namespace cimsim::functional {

/// The values in DDR: each tensor's home, and each buffer's spill area.
class DdrContents {
 public:
  DdrContents(const Storage& storage, const SourceValues& sources)
      : storage_(storage), sources_(sources) {}

  /// Elements that nothing has stored are `Mark::absent`. With a kernel, its weights and its bias
  /// are those that folding leaves.
  Block read(TensorId tensor, const Region& region, const Kernel* kernel = nullptr);
  void write(TensorId tensor, const Block& values);
  /// What has been stored of a result, if anything.
  const Block* stored(TensorId tensor) const;

  SparseTensor& spill_area(const SramRegion& part);

 private:
  bool is_view(TensorId tensor) const;
  const Block& given(TensorId tensor);
  double at(Element element);
  void fold_weights(const Kernel& kernel, Block& weights);
  void fold_bias(const Kernel& kernel, Block& bias);

  const Storage& storage_;
  const SourceValues& sources_;
  std::map<TensorId, SparseTensor> results_;
  std::map<BufferId, SparseTensor> spill_areas_;
  std::map<TensorId, Block> given_;  ///< the latest that were read; the others are made again
  Count given_elements_ = 0;
};

}  // namespace cimsim::functional

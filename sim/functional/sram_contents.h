#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "arch/spec/core_kinds.h"
#include "mapper/graph/storage.h"
#include "mapper/program/command.h"
#include "sim/functional/elements.h"

namespace cimsim::functional {

/// The values in the shared and the local SRAMs, and the room that they take. Throws
/// VerificationError.
class SramContents {
 public:
  SramContents(const Storage& storage, const Arch& arch)
      : storage_(storage), shared_size_(arch.sram.size), kinds_(arch) {}

  /// Claims new room, or that of the same region of the buffer `overlaid`.
  void claim(const SramRegion& part, BufferId overlaid = kNone);
  void release(const SramRegion& part);
  /// The part must have been claimed.
  void write(const SramRegion& part, const Block& values);
  /// From now on the buffer must stay as it is, for the next inference.
  void keep_warm(BufferId buffer) { buffers_.at(buffer).warm = true; }
  /// With marks for what is missing.
  Block read(const SramRegion& part) const;
  /// A region of a tensor, or of a view, as far as the operands show it.
  Block read(std::span<const SramRegion> operands, TensorId tensor, const Region& region) const;

  Bits occupancy(Count memory) const;
  /// Of the shared SRAM.
  Bits peak() const { return peak_; }
  /// The tensor of some buffer that is still held, and not warm; none if all have been given back.
  TensorId any_held() const;

 private:
  struct Buffer {
    TensorId tensor;
    bool partial_sums;
    SparseTensor values;
    /// For each element whose room has passed to another buffer, that buffer's id.
    SparseTensor heirs;
    std::vector<BufferId> overlaid;
    Count claimed = 0;
    Count memory = kSharedSram;
    bool warm = false;
  };

  const Buffer* find(const SramRegion& part) const;
  Bytes capacity(Count memory) const;
  bool has_width(const SramRegion& part) const;
  void refuse_if_warm(const SramRegion& part) const;
  void take_over(const SramRegion& part, BufferId overlaid);
  void overwrite_overlaid(const SramRegion& part);
  double at(std::span<const SramRegion> operands, Element element) const;
  std::string describe(const SramRegion& part) const;

  const Storage& storage_;
  Bytes shared_size_;
  CoreKinds kinds_;
  std::unordered_map<BufferId, Buffer> buffers_;
  std::map<Count, Bits> occupancy_;  ///< by memory
  Bits peak_;
};

}  // namespace cimsim::functional

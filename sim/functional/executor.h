#pragma once

#include "sim/functional/cores.h"
#include "sim/functional/ddr_contents.h"

namespace cimsim::functional {

/// A chip that holds numbers. Each command sees only what those before it have left.
class Executor {
 public:
  /// The arguments must outlive it. In a `warm` run, volatile memories may be preloaded too.
  Executor(const Storage& storage, const Arch& arch, const SourceValues& sources,
           bool warm = false);

  /// Throws VerificationError, which names the command.
  void execute(const Command& command);
  /// Throws VerificationError if the program has left sums or buffers behind.
  void finish() const;

  DdrContents& ddr() { return ddr_; }
  Bytes ddr_read() const { return ddr_read_; }
  Bytes ddr_written() const { return ddr_written_; }
  Bytes sram_peak() const { return to_bytes(sram_.peak()); }

 private:
  void dispatch(const Command& command);
  void load(const Command& command);
  void preload(const Command& command);
  void copy(const Command& command);
  void store(const Command& command);
  void write_weights(const Command& command);
  Bytes transfer_size(const Transfer& transfer, const SramRegion& part) const;
  void count_transfer(const Transfer& transfer, Bytes moved, bool read);
  std::string describe(const Command& command) const;

  const Storage& storage_;
  const Arch& arch_;
  bool warm_;
  DdrContents ddr_;
  SramContents sram_;
  MacroContents macros_;
  Cores cores_;
  Bytes ddr_read_;
  Bytes ddr_written_;
};

}  // namespace cimsim::functional

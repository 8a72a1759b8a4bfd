#pragma once

#include <cstdint>
#include <random>
#include <unordered_map>
#include <vector>

#include "mapper/program/command.h"

namespace cimsim::functional {

/// A program in a random order that respects each command's `after` and nothing else.
class ShuffledProgram final : public CommandSource {
 public:
  /// Commands that may be read and not yet handed on.
  static constexpr std::size_t kWindow = 1024;

  ShuffledProgram(CommandSource& program, std::uint64_t seed) : program_(program), random_(seed) {}

  /// The command that it gave before is taken to have ended.
  bool next(Command& command) override;

 private:
  struct Waiting {
    Command command;
    Count awaited = 0;
    std::vector<CommandId> followers;
  };

  void read_ahead();
  std::size_t choose();

  CommandSource& program_;
  std::mt19937_64 random_;
  std::unordered_map<CommandId, Waiting> waiting_;
  std::vector<CommandId> ready_;  ///< rising
  CommandId read_ = 0;
  bool ended_ = false;
};

}  // namespace cimsim::functional

#pragma once

#include <array>
#include <string_view>

#include "mapper/program/command.h"

namespace cimsim {

/// For traces and messages.
constexpr std::string_view name(CommandKind kind) {
  constexpr std::array<std::string_view, 10> kNames{
      "launch",   "allocate", "load",    "store", "write_weights",
      "multiply", "vector",   "release", "join",  "copy"};
  return kNames[static_cast<std::size_t>(kind)];
}

}  // namespace cimsim

#pragma once

#include <functional>
#include <map>

#include "arch/spec/arch.h"
#include "mapper/lower/buffer.h"

namespace cimsim {

/// How far ahead a buffer is next needed, for the `farthest` policy.
using Forecast = std::function<Count(const Buffer&)>;

struct Victim {
  Buffer* buffer = nullptr;
  std::list<Fragment>::iterator fragment;
};

/// The fragment that the policy evicts first, of those that are in the SRAM and not touched `now`.
Victim choose_victim(std::map<BufferId, Buffer>& buffers, Eviction policy, const Forecast& forecast,
                     Count now);

/// The fewest slices at the far end of the box, across its slowest axis, that have this size.
Box tail(const Storage& storage, const Buffer& buffer, const Box& box, Bits size);

}  // namespace cimsim

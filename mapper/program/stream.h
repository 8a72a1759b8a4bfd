#pragma once

#include "mapper/program/lower.h"

namespace cimsim {

/// A stream of inferences of one plan.
struct Stream {
  Count inferences = 1;
  /// Inferences that run at once, each in an equal share of the SRAM.
  Count in_flight = 1;
};

/// How many inferences can run at once: as many as the SRAM has room for, if all weights are
/// resident. Otherwise they would overwrite each other's weights, and take turns.
Count most_in_flight(const Storage& storage, const Chip& chip, const Plan& plan);

/// The program of a stream. The arguments must outlive it.
std::unique_ptr<CommandSource> lower(const Storage& storage, const Chip& chip, const Plan& plan,
                                     Stream stream, Count command_limit = kDefaultCommandLimit);

}  // namespace cimsim

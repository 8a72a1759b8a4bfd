#pragma once

#include <optional>
#include <vector>

#include "arch/cost/error_bands.h"
#include "arch/cost/idle.h"
#include "sim/timing/counters.h"

// Pricing turns what the simulation counted into time, energy and power. arch/cost says what one
// action costs. Reports only divide and print what is worked out here.

namespace cimsim {

class MappedNetwork;
struct DdrReplay;

inline constexpr double kSecondsInDay = 86400;

/// Of one group, or of a whole batch. Each energy includes the one before it.
struct Price {
  Seconds time;
  Joules macro_energy;
  Joules chip_energy;
  Joules energy;  ///< with the DDR's
};

Price price(const Chip& chip, const Tally& tally);

/// The ends of an 80% band around an energy.
struct EnergyBand {
  Joules low;
  Joules high;

  void add(Joules energy, Band band) {
    low += energy * band.low;
    high += energy * band.high;
  }
};

EnergyBand energy_band(const Chip& chip, const Tally& total);

/// Of the cores of one kind, for one batch.
struct KindPrice {
  Joules energy;
  SquareMillimetres area;
};

/// What the other masters on the DDR did in some stretch of time.
struct OtherPrice {
  Seconds time;
  double read_bytes = 0;
  double written_bytes = 0;
  double missed_bytes = 0;  ///< that their rate asked for in vain
  Joules energy;            ///< of their transfers, in the DDR and in the die's PHY
  Seconds longest_wait;

  /// The same traffic for a longer or a shorter time.
  OtherPrice over(Seconds stretch) const;
  void add(const OtherPrice& more, double times = 1);
  /// To within 2%.
  bool gets_rate() const;
};

/// Of a whole simulation.
OtherPrice price(const Chip& chip, const OtherTally& tally);
/// While the chip leaves the DDR to them, for a moment that is simulated here.
OtherPrice other_traffic_alone(const Chip& chip);

/// How often batches come.
struct Pace {
  Seconds period;  ///< from one batch to the next, when the chip runs flat out
  double fps = 0;  ///< the samples a second that are asked for
};

struct RunPrice {
  Price total;
  std::vector<Price> groups;
  std::vector<ComponentEnergy> components;  ///< of the total
  std::vector<KindPrice> kinds;
  bool meets_fps = false;
  SplitPower power_at_fps;  ///< flat out, if it cannot keep up
  Watts idle_power;         ///< between frames that are far apart
  /// The ends of an 80% band around the total's energy.
  Joules energy_low;
  Joules energy_high;
  /// Until the cells wear out at that frame rate; nothing if none does.
  std::optional<double> lifetime_days;
  OtherPrice other_traffic;  ///< in the time that one batch takes of the chip
  Watts other_power_at_fps;  ///< of their transfers, during the frames and between them
};

RunPrice price_run(const MappedNetwork& network, const Counters& counters, const Pace& pace);
/// On a chip that differs from the network's only in what its actions cost.
RunPrice price_run(const MappedNetwork& network, const Chip& chip, const Counters& counters,
                   const Pace& pace);

struct DdrReplayEnergy {
  Joules core;
  Joules io;
};

/// Of a trace that went through the DDR alone.
DdrReplayEnergy energy_of(const DdrReplay& result, const Chip& chip);

}  // namespace cimsim

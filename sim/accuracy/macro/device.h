#pragma once

#include "sim/accuracy/macro/arithmetic.h"
#include "sim/accuracy/macro/noise.h"

namespace cimsim {

/// Conductances of one device, as shares of the highest.
struct DeviceState {
  double written = 0;   ///< just after programming
  double mean = 0;      ///< of what reads find at its age
  double variance = 0;  ///< likewise
};

/// `level` runs from 0 to 1. Each source of error has its own draw under `key`.
DeviceState program_device(const CellErrors& errors, double level, NoiseKey key);

/// The share of its far cells' current that a column loses. `load` is the column's resistance × the
/// conductance of all its cells, each weighted by its input.
double wire_loss(double load);
/// How much of that loss falls on a row: none at the start of the column, and all at its end.
double wire_exposure(Count row, Count rows);

}  // namespace cimsim

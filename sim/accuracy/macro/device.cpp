#include "sim/accuracy/macro/device.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "arch/spec/devices.h"

namespace cimsim {
namespace {

enum DeviceDraw : Count { kStuckDraw, kProgrammingDraw, kDriftDraw };

/// A read never finds less than zero. Sums get one draw for all their devices, so each device
/// brings the mean and the variance of its clipped noise.
void add_read_noise(DeviceState& device, double sigma) {
  constexpr double kNeverClipped = 6;
  device.variance = sigma * sigma;
  if (device.mean >= kNeverClipped * sigma) return;
  const double z = device.mean / sigma;
  const double above = std::erfc(-z / std::numbers::sqrt2) / 2;
  const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  const double mean = z * above + density;
  device.mean = sigma * mean;
  device.variance *= (z * z + 1) * above + z * density - mean * mean;
}

}  // namespace

DeviceState program_device(const CellErrors& errors, double level, NoiseKey key) {
  const double target = errors.floor + (1 - errors.floor) * level;
  DeviceState device{target, target};
  if (errors.programming.model != ErrorModel::none) {
    const double error = deviation(errors.programming, target) * key[kProgrammingDraw].normal();
    device.mean = device.written = std::max(target + error, 0.0);
  }
  if (errors.age > Seconds(0))
    device.mean *= drift_factor(target, errors.age, key[kDriftDraw].normal());
  if (errors.stuck_low + errors.stuck_high > 0) {
    const double chance = key[kStuckDraw].uniform();
    if (chance < errors.stuck_low) device.mean = device.written = errors.floor;
    if (chance >= 1 - errors.stuck_high) device.mean = device.written = 1;
  }
  if (errors.read.model != ErrorModel::none)
    add_read_noise(device, deviation(errors.read, device.mean));
  return device;
}

// AIHWKit's closed form (Rasch et al., arXiv 2302.08469). A column cannot lose more than all.
double wire_loss(double load) { return std::min(load * (0.5 + load * (-0.2 + load * 0.05)), 1.0); }

double wire_exposure(Count row, Count rows) {
  const double rest = 1 - static_cast<double>(row % rows) / static_cast<double>(rows);
  return 1 - rest * rest;
}

}  // namespace cimsim

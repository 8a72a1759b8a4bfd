#pragma once

#include <exception>
#include <limits>
#include <memory>
#include <systemc>

#include "common/arithmetic.h"

namespace cimsim {

/// A time in the SystemC kernel's own unit.
using Tick = Count;
/// That unit, unless another memory model is plugged in.
inline constexpr Seconds kTick{1e-14};

/// The unit of the present kernel.
inline Seconds tick_length() { return Seconds(sc_core::sc_get_time_resolution().to_seconds()); }

inline Tick to_tick(const sc_core::sc_time& time) { return static_cast<Tick>(time.value()); }
inline Tick current_tick() { return to_tick(sc_core::sc_time_stamp()); }
inline sc_core::sc_time to_sc_time(Tick ticks) {
  return sc_core::sc_time::from_value(static_cast<sc_dt::uint64>(ticks));
}

/// Converts between ticks and the cycles of one clock.
class Clock {
 public:
  explicit Clock(Seconds period);

  /// Throws if the kernel cannot count that far.
  Tick tick_of(Count cycle) const;
  /// The first cycle that starts at or after `tick`.
  Count cycle_from(Tick tick) const { return (tick + period_ - 1) / period_; }
  /// The cycle that holds `tick`.
  Count cycle_at(Tick tick) const { return tick / period_; }

 private:
  Tick period_;
};

/// A fresh SystemC kernel, which must outlive its modules. There can be one at a time.
class Simulation {
 public:
  /// An `sc_time` is a count of its kernel's ticks. So a model that may have made some beforehand,
  /// as global constants, needs the resolution that the program had: 1 ps, unless it set another.
  enum class Resolution { finest, of_program };

  explicit Simulation(Resolution resolution = Resolution::finest);
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// Runs until `stop` or until nothing is left to happen, and then has each module's
  /// `end_of_simulation` called. An exception from a Process leaves here
  /// unchanged, where SystemC would have turned it into a report.
  void run();
  static void stop() { sc_core::sc_pause(); }
  void fail(std::exception_ptr failure);

 private:
  sc_core::sc_simcontext* outer_;  ///< the program's own kernel, if it has made one
  std::unique_ptr<sc_core::sc_simcontext> context_;
  std::exception_ptr failure_;
};

/// A module with one method, which runs at time zero and then only when it is woken.
class Process : public sc_core::sc_module {
 public:
  /// Whether it has no wish to be woken.
  bool is_asleep() const { return alarm_time_ == kAsleep; }

 protected:
  Process(const sc_core::sc_module_name& name, Simulation& simulation);

  /// Only the earliest request is kept, so `run` asks again for any later one.
  void wake_at(Tick tick);
  virtual void run() = 0;

 private:
  using SC_CURRENT_USER_MODULE = Process;
  static constexpr Tick kAsleep = std::numeric_limits<Tick>::max();

  void on_alarm();

  Simulation* simulation_;
  sc_core::sc_event alarm_;
  Tick alarm_time_ = 0;
};

}  // namespace cimsim

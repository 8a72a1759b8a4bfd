#include "sim/timing/process.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

// The library needs this symbol even in a program with a main of its own. A program that has an
// sc_main keeps it.
[[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 0; }

namespace cimsim {
namespace {

constexpr Tick kLastTick = std::numeric_limits<Tick>::max() / 2;
// A period becomes whole ticks. At 1 ps, this allows every clock up to 4 GHz.
constexpr double kClockTolerance = 0.002;
constexpr Seconds kDefaultResolution{1e-12};

[[noreturn]] void throw_too_long() {
  throw InputError(
      fmt::format("the run lasts more than {:.0f} simulated seconds, which is the limit; use a "
                  "faster clock or a smaller workload",
                  tick_length().value() * static_cast<double>(kLastTick)));
}

Tick to_ticks(Seconds period) {
  const double ticks = period / tick_length();
  if (ticks > static_cast<double>(kLastTick)) throw_too_long();
  if (std::abs(std::round(ticks) - ticks) > kClockTolerance * ticks) {
    throw InputError(fmt::format(
        "SystemC's time resolution of {:g} fs is too coarse for a clock period of {:g} ps; set a "
        "finer one with sc_set_time_resolution, before any sc_time is made",
        tick_length().value() * 1e15, period.value() * 1e12));
  }
  return std::llround(ticks);
}

bool is_thread(sc_core::sc_object* object) {
  const sc_core::sc_curr_proc_kind kind = sc_core::sc_process_handle(object).proc_kind();
  return kind == sc_core::SC_THREAD_PROC_ || kind == sc_core::SC_CTHREAD_PROC_;
}

// Only sc_stop ends a simulation, and it would say so on standard output.
void end_simulation() {
  using sc_core::sc_report_handler;
  constexpr const char* kKernel = "/OSCI/SystemC";
  const sc_core::sc_actions before =
      sc_report_handler::set_actions(kKernel, sc_core::SC_INFO, sc_core::SC_DO_NOTHING);
  sc_core::sc_stop();
  sc_report_handler::set_actions(kKernel, sc_core::SC_INFO, before);
}

}  // namespace

Clock::Clock(Seconds period) : period_(to_ticks(period)) {}

Tick Clock::tick_of(Count cycle) const {
  Tick tick = 0;
  if (__builtin_mul_overflow(cycle, period_, &tick) || tick > kLastTick) throw_too_long();
  return tick;
}

// The standard allows one simulation for each process. Replacing these two pointers allows more,
// in SystemC 2.3 and 3.0.
Simulation::Simulation(Resolution resolution) : outer_(sc_core::sc_curr_simcontext) {
  Seconds tick = kTick;
  if (resolution == Resolution::of_program)
    tick = outer_ == nullptr ? kDefaultResolution : tick_length();
  context_ = std::make_unique<sc_core::sc_simcontext>();
  sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = context_.get();
  sc_core::sc_set_time_resolution(std::round(tick.value() * 1e15), sc_core::SC_FS);
}

Simulation::~Simulation() {
  // The kernel frees the timed notifications that its modules left only as it looks for the next.
  std::ignore = sc_core::sc_pending_activity_at_future_time(context_.get());
  // SystemC 3.0.2 frees a kernel's coroutine package before the threads that still use it, so such
  // a kernel is never freed. Only another memory model has threads; they outlive their modules.
  if (SC_VERSION_MAJOR >= 3 &&
      std::ranges::any_of(sc_core::sc_get_top_level_objects(), is_thread)) {
    std::ignore = context_.release();
  }
  context_.reset();
  sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = outer_;
}

void Simulation::run() {
  sc_core::sc_start();
  if (!sc_core::sc_end_of_simulation_invoked()) end_simulation();
  if (failure_) std::rethrow_exception(failure_);
}

void Simulation::fail(std::exception_ptr failure) {
  if (!failure_) failure_ = std::move(failure);
  stop();
}

Process::Process(const sc_core::sc_module_name& name, Simulation& simulation)
    : sc_module(name), simulation_(&simulation) {
  SC_METHOD(on_alarm);
  sensitive << alarm_;
}

void Process::wake_at(Tick tick) {
  if (tick >= alarm_time_) return;
  const Tick now = current_tick();
  ensure(tick >= now, "a module asked to be woken in the past");
  alarm_time_ = tick;
  alarm_.notify(to_sc_time(tick - now));
}

void Process::on_alarm() {
  alarm_time_ = kAsleep;
  try {
    run();
  } catch (...) {
    simulation_->fail(std::current_exception());
  }
}

}  // namespace cimsim

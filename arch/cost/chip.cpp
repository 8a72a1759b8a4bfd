#include "arch/cost/chip.h"

#include <utility>

#include "arch/cost/chip_costs.h"

namespace cimsim {

Chip::Chip(Arch arch) : arch_(std::move(arch)), costs_(derive_costs(arch_)), core_(arch_, costs_) {}

template <class Add>
void Chip::for_each_energy(const Actions& actions, Seconds elapsed, Add add) const {
  using enum Boundary;
  const double time = elapsed.value();
  core_.for_each_energy(actions.core, elapsed, add);
  add("sram", chip,
      priced(actions.sram_read.value(), costs_[Cost::sram_read]) +
          priced(actions.sram_written.value(), costs_[Cost::sram_write]));
  add("sram_leakage", chip, time * costs_[Cost::sram_leakage]);
  add("noc", chip, priced(actions.noc_byte_hops, costs_[Cost::noc_hop]));
  add("noc_leakage", chip, time * costs_[Cost::noc_leakage]);

  const DdrActions& ddr = actions.ddr;
  const DdrEnergy& each = arch_.ddr.energy;
  add("ddr_activate", system, priced(ddr.activates, each.activate.value()));
  add("ddr_read", system, priced(ddr.read_bursts, each.read_burst.value()));
  add("ddr_write", system, priced(ddr.write_bursts, each.write_burst.value()));
  add("ddr_refresh", system, priced(ddr.refreshes, each.refresh.value()));
  add("ddr_background", system,
      time * static_cast<double>(arch_.ddr.channels) * each.idle_background.value() +
          ((each.active_background - each.idle_background) * ddr.open_time).value());
  add("ddr_io", system,
      static_cast<double>(ddr.read_bursts + ddr.write_bursts) * to_bits(arch_.ddr.burst).real() *
          each.io_per_bit.value());
}

Joules Chip::energy(const Actions& actions, Seconds elapsed) const {
  double total = 0;
  for_each_energy(
      actions, elapsed,
      [&total](const char* /*name*/, Boundary /*boundary*/, double joules) { total += joules; });
  return Joules(total);
}

std::vector<ComponentEnergy> Chip::energy_breakdown(const Actions& actions, Seconds elapsed) const {
  std::vector<ComponentEnergy> components;
  for_each_energy(actions, elapsed, [&](const char* name, Boundary boundary, double joules) {
    components.push_back({name, boundary, Joules(joules)});
  });
  return components;
}

std::vector<ComponentArea> Chip::area_breakdown() const {
  std::vector<ComponentArea> components;
  const auto add = [&](const char* name, double area) {
    components.push_back({name, SquareMillimetres(area)});
  };
  core_.for_each_area(add);
  add("sram", costs_[Cost::sram_area]);
  add("noc", costs_[Cost::noc_area]);
  add("ddr_interface", priced(arch_.ddr.channels, arch_.ddr.interface_area.value()));
  return components;
}

SquareMillimetres Chip::area() const {
  SquareMillimetres total;
  for (const ComponentArea& part : area_breakdown()) total += part.area;
  return total;
}

Watts Chip::idle_power() const {
  const Seconds interval = arch_.ddr.clock_period * static_cast<double>(arch_.ddr.timing.refi);
  return energy({.ddr = {.refreshes = arch_.ddr.channels}}, interval) / interval;
}

}  // namespace cimsim

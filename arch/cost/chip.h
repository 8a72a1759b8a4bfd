#pragma once

#include <string>
#include <vector>

#include "arch/cost/core_model.h"

namespace cimsim {

struct ComponentEnergy {
  std::string component;
  Boundary boundary = Boundary::chip;
  Joules energy;
};

struct ComponentArea {
  std::string component;
  SquareMillimetres area;
};

/// An Arch with what each action costs on it: its cores, and the SRAM, NoC and DDR that they share.
class Chip {
 public:
  explicit Chip(Arch arch);

  const Arch& arch() const { return arch_; }
  const CoreModel& core() const { return core_; }

  /// Linear in the actions and in the time, and equal to the sum of the breakdown. Unlike the
  /// breakdown it does not allocate, so the search can call it in its loops.
  Joules energy(const Actions& actions, Seconds elapsed) const;
  /// The same components, in the same order, for every chip.
  std::vector<ComponentEnergy> energy_breakdown(const Actions& actions, Seconds elapsed) const;
  /// Between frames: leakage, and the DDR with its banks closed, refreshing.
  Watts idle_power() const;

  SquareMillimetres area() const;
  std::vector<ComponentArea> area_breakdown() const;

  /// With the file's factors and overrides applied.
  double cost(Cost which) const { return costs_[which]; }

 private:
  /// Calls `add(component, boundary, joules)` for each part of the energy.
  template <class Add>
  void for_each_energy(const Actions& actions, Seconds elapsed, Add add) const;

  Arch arch_;
  Costs costs_;
  CoreModel core_;
};

}  // namespace cimsim

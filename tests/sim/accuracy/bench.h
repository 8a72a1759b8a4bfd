#pragma once

#include <functional>

#include "sim/accuracy/programmed_chip.h"

namespace cimsim {

/// A graph of one contraction, with values that the test chooses.
class LayerBench {
 public:
  explicit LayerBench(const std::string& yaml);

  /// Each gets its elements' row-major positions.
  void set_moving(const std::function<double(Count)>& value);
  void set_held(const std::function<double(Count)>& value);

  /// Calibrated on those very values.
  std::vector<double> on_chip(const Arithmetic& arithmetic, LayerTally* tally = nullptr,
                              Count seed = 1) const;
  std::vector<double> in_floats() const;
  std::vector<double> interpreted() const;

  const std::vector<double>& moving() const { return moving_; }
  const std::vector<double>& held() const { return held_; }

 private:
  TensorId operand(int Contraction::* role) const;
  Batch batch() const;

  Graph graph_;
  std::vector<double> moving_;
  std::vector<double> held_;
};

/// `vectors` × `rows` inputs, and weights of `columns` × `rows`.
LayerBench linear_bench(Count vectors, Count rows, Count columns);

/// Calls `check` once with each set of vector instructions that this processor has.
void for_each_instruction_set(const std::function<void()>& check);

}  // namespace cimsim

#pragma once

#include "driver/accuracy/subject.h"
#include "driver/run.h"
#include "sim/accuracy/batches.h"
#include "sim/accuracy/evaluation.h"

namespace cimsim {

/// A contraction, where the plan has put it.
struct MappedLayer {
  OpId op = kNone;  ///< of the run's graph
  bool is_in_macros = false;
  Arithmetic arithmetic;
  Joules macro_energy;
};

struct AccuracyResult {
  RunResult run;  ///< priced with the measured activity, where the values are real
  ValueOrigin origin = ValueOrigin::real;
  std::vector<MappedLayer> layers;  ///< in the order of the scores' layers
  Evaluation evaluation;
};

/// Gives the evaluation that has this key, and calls `evaluate` if it has none.
using EvaluationCache =
    std::function<Evaluation(const std::string& key, const std::function<Evaluation()>& evaluate)>;

/// The run's inputs must have been loaded for the command accuracy.
AccuracyResult measure_accuracy(const RunResult& timed, const Effort& effort = {},
                                const EvaluationCache& cache = {});

/// Throws InputError for options that do not go with the command, or with each other.
void check_accuracy_options(const RunOptions& options);

}  // namespace cimsim

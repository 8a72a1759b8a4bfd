#pragma once

#include <functional>

#include "driver/run_result.h"

namespace cimsim {

/// The best run that was found for a network whose convs may choose their methods. Its inputs have
/// the graph that was chosen. The run with all of those convs direct is one of the candidates.
RunResult run_with_best_methods(const RunInputs& inputs,
                                const std::function<RunResult(const RunInputs&)>& run);

/// The same inputs with every conv direct. A mapping file is dropped, since it names other
/// operators.
RunInputs with_direct_convs(RunInputs inputs);

}  // namespace cimsim

#pragma once

#include "driver/run_result.h"

namespace cimsim {

class SharedWork;

/// Plans, lowers, simulates and prices. It prints nothing, and can be called again and again.
RunResult run(const RunInputs& inputs, const Traces& traces = {});
/// The same result, sooner where earlier runs have left their work in `shared`.
RunResult run(const RunInputs& inputs, SharedWork& shared);
/// Likewise with a plan that the caller has made or edited.
RunResult run(const RunInputs& inputs, Plan plan, const Traces& traces = {});

/// Planned, but with nothing counted. Its tables name every column.
RunResult blank_result(const RunInputs& inputs = blank_inputs());

}  // namespace cimsim

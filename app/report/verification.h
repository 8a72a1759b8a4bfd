#pragma once

#include "app/report/table.h"
#include "driver/run.h"
#include "sim/functional/verify.h"

namespace cimsim {

/// Throws VerificationError unless the executor moved the bytes that the simulator counted.
void check_against_counters(const Verification& verification, const RunResult& result);

Table verification_table(const Verification& verification, const RunResult& result);

}  // namespace cimsim

#pragma once

#include "common/schema.h"

namespace cimsim {

/// What an option's value is the name of.
enum class Names { nothing, file, folder, workload, chip, sweep, setting, sweep_key, varied_key };

/// The values of an option, for completion and for the schema of sweep files.
struct Takes {
  Takes() = default;
  // Both are implicit, so that a declaration gives only the one that matters.
  Takes(Schema values) : schema(std::move(values)) {}
  Takes(Names kind) : names(kind) {}

  Schema schema = Schema::text();
  Names names = Names::nothing;
};

}  // namespace cimsim

#pragma once

#include "common/schema.h"

// The keys of a sweep file.

namespace cimsim {

inline constexpr Count kSweepVersion = 1;

std::vector<FileKey> sweep_file_keys();
/// What can vary, but for `param.NAME` and `input.NAME`: options of `run`, and hardware settings.
/// If `near` starts with the section of a kind of core, that kind's keys are among them.
std::vector<FileKey> variable_keys(std::string_view near = {});

std::string sweep_schema();

}  // namespace cimsim

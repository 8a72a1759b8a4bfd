#pragma once

#include "common/schema.h"

namespace cimsim {

/// Every setting, by its dotted name.
std::vector<FileKey> hardware_keys();

/// Those that a kind of core takes, each after `section`.
std::vector<FileKey> kind_keys(const std::string& section = {});
/// The settings, with those of the kind of core that this key, or the start of it, names.
std::vector<FileKey> hardware_keys_near(std::string_view key);

std::string hardware_schema();

}  // namespace cimsim

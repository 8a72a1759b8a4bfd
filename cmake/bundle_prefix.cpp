// Compiled into each program that uses find_package(cimsim), so that it finds the bundled files.

#include "common/bundled.h"

namespace {

[[maybe_unused]] const bool kHasPrefix = (cimsim::set_bundle_prefix(CIMSIM_PREFIX), true);

}  // namespace

#pragma once

#include <fmt/core.h>

#include "app/report/terminal.h"

namespace cimsim {

/// Traffic, in powers of 1000: "1.77 MB".
inline std::string amount(Bytes bytes) { return with_prefix(bytes.real(), "B"); }

/// "+55.4%", "same", or "new" where there was nothing.
inline std::string signed_change(double after, double before) {
  if (after == before) return "same";
  return before == 0 ? "new" : fmt::format("{:+.1f}%", 100 * (after - before) / before);
}

}  // namespace cimsim

#pragma once

#include <string>

namespace cimsim {

struct Failure {
  /// One line.
  std::string message;
  int exit_status = 1;
};

/// What the exception that is being handled means to the user.
Failure current_failure();

}  // namespace cimsim

#include <iostream>

#include "app/cli/command_line.h"
#include "app/cli/output.h"
#include "app/report/failure.h"

int main(int argc, char** argv) {
  cimsim::StandardOutput output;
  try {
    const int status = cimsim::run_command_line({argv + 1, argv + argc});
    output.finish();
    return status;
  } catch (...) {
    const cimsim::Failure failure = cimsim::current_failure();
    std::cerr << "cimsim: " << failure.message << '\n';
    return failure.exit_status;
  }
}

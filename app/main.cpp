#include <csignal>
#include <iostream>

#include "app/cli/command_line.h"
#include "app/cli/output.h"
#include "app/report/failure.h"

int main(int argc, char** argv) {
  // A closed pipe or a file-size limit is then an error to report, not a sudden death.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const int status = cimsim::run_command_line({argv + 1, argv + argc});
    cimsim::flush_standard_output();
    return status;
  } catch (...) {
    const cimsim::Failure failure = cimsim::current_failure();
    std::cerr << "cimsim: " << failure.message << '\n';
    return failure.exit_status;
  }
}

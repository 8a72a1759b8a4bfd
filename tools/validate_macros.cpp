// Compares the macro model with published silicon. scripts/validate-macros runs it.
#include <fmt/core.h>

#include <exception>
#include <string>
#include <vector>

#include "tools/macro_validation/fit.h"
#include "tools/macro_validation/page.h"

namespace cimsim {
namespace {

void print_fits(const SiliconPoints& survey, const std::vector<SiliconPoints>& chips) {
  const FittedConstants fitted = fit_constants(survey);
  fmt::print("For kFittedConstants in arch/cost/macro_model.h:\n");
  for (const ConstantInfo& info : fitted_constant_table()) {
    fmt::print("  .{} = {:.3g},\n", info.name, fitted.*info.member);
  }
  fmt::print("For configs/reference/, given the constants that are built in now:\n");
  for (const SiliconPoints& chip : chips) {
    if (chip.size() == 1) continue;  // any model can be scaled to one point
    const MacroFactors factors = fit_factors(chip);
    fmt::print("  {} factors: {{drivers: {:.3g}, cells: {:.3g}, readout: {:.3g}}}\n",
               chip.front().paper, factors.drivers, factors.cells, factors.readout);
  }
}

}  // namespace
}  // namespace cimsim

int main(int argc, char** argv) {
  using namespace cimsim;
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 2 || (arguments[0] != "page" && arguments[0] != "fit")) {
      fmt::print(stderr, "usage: validate_macros page|fit SILICON_FOLDER\n");
      return 2;
    }
    const SiliconPoints survey = read_survey(arguments[1]);
    const std::vector<SiliconPoints> chips = read_reference_chips(arguments[1]);
    if (arguments[0] == "fit") {
      print_fits(survey, chips);
    } else {
      fmt::print("{}", validation_page(survey, leave_one_paper_out(survey), chips));
    }
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 1;
  }
}

#pragma once

#if CIMSIM_CATCH_MAJOR >= 3
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <string>

#include "common/units.h"

namespace cimsim {

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

inline auto has_text(const std::string& text) {
#if CIMSIM_CATCH_MAJOR >= 3
  return Catch::Matchers::ContainsSubstring(text);
#else
  return Catch::Matchers::Contains(text);
#endif
}

}  // namespace cimsim

// Catch2 3 has a class Tag, which would hide a parameter of that name.
template <class Unit, class Number>
struct Catch::StringMaker<cimsim::Quantity<Unit, Number>> {
  static std::string convert(cimsim::Quantity<Unit, Number> amount) {
    return std::to_string(amount.value());
  }
};

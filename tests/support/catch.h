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

template <class Tag, class Number>
struct Catch::StringMaker<cimsim::Quantity<Tag, Number>> {
  static std::string convert(cimsim::Quantity<Tag, Number> amount) {
    return std::to_string(amount.value());
  }
};

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "mapper/graph/graph.h"

namespace cimsim {

/// A 64-bit FNV-1a hash of a sequence of values. It tells inputs apart; it is no security measure.
class Digest {
 public:
  Digest& operator<<(std::string_view text);
  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  Digest& operator<<(Number number) {
    mix(&number, sizeof number);
    return *this;
  }

  /// Sixteen hexadecimal digits.
  std::string text() const;

 private:
  void mix(const void* bytes, std::size_t size);

  std::uint64_t state_ = 0xcbf29ce484222325;
};

/// Quick enough for millions of weights.
std::uint64_t digest_of(const std::vector<double>& values);

/// Of all that decides a graph's figures, however its file was spelt.
std::string graph_digest(const Graph& rewritten);

class YamlNode;
/// Of what a document says, whatever its comments, spacing and order of keys.
std::string yaml_digest(const YamlNode& node);

}  // namespace cimsim

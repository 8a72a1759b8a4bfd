#pragma once

#include <stdexcept>
#include <string>

namespace cimsim {

/// The user's input is wrong (exit status 2). One line: the place, the cause and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const std::string& place, const std::string& problem)
      : std::runtime_error(place.empty() ? problem : place + ": " + problem) {}
};

/// The network cannot run on this chip (exit status 3).
class UnmappableError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file could not be written or read to its end (exit status 1).
class IoError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault in cimsim itself (exit status 1).
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

inline void ensure(bool holds, const char* invariant) {
  if (!holds) throw InternalError(invariant);
}

}  // namespace cimsim

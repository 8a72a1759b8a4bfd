#pragma once

#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <limits>

// A key is a struct with defaulted equality, so a field that is added to it always counts. Its
// `AbslHashValue` only spreads the keys: leaving a field out there costs time, never correctness.

namespace cimsim {

/// Remembers the results of a costly function.
template <class Key, class Result>
class Cache {
 public:
  Cache() = default;
  /// Forgets everything whenever it holds `capacity` results.
  explicit Cache(std::size_t capacity) : capacity_(capacity) {}

  /// Calls `compute` only if the key is new. The result stays in place until the cache forgets.
  template <class Compute>
  const Result& get(const Key& key, const Compute& compute) {
    if (const auto known = results_.find(key); known != results_.end()) return known->second;
    if (results_.size() == capacity_) results_.clear();
    return results_.emplace(key, compute()).first->second;
  }

 private:
  std::size_t capacity_ = std::numeric_limits<std::size_t>::max();
  absl::node_hash_map<Key, Result> results_;
};

/// Gives equal keys the same small number, so that a large key is compared only once.
template <class Key, class Id>
class Numbering {
 public:
  Id id_of(const Key& key) {
    return ids_.try_emplace(key, static_cast<Id>(ids_.size())).first->second;
  }

 private:
  absl::node_hash_map<Key, Id> ids_;
};

}  // namespace cimsim

#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "mapper/plan/fingerprint.h"

namespace cimsim {

/// Results by their fingerprints. The search looks millions up, so the index is one flat array.
template <class T>
class Memo {
 public:
  Memo() = default;
  Memo(const Memo&) = delete;
  Memo& operator=(const Memo&) = delete;

  std::size_t size() const { return values_.size(); }
  void clear() {
    values_.clear();
    slots_.assign(slots_.size(), {});
  }

  /// The known result, or else that of `make`, which must not use this memo. It stays in place
  /// until `clear`.
  template <class Make>
  const T& recall(const Fingerprint& print, const Make& make) {
    Slot& slot = slot_for(print.value());
    if (slot.value != nullptr) return *slot.value;
    slot = {print.value(), &values_.emplace_back(make())};
    if (2 * values_.size() > slots_.size()) grow();
    return values_.back();
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    const T* value = nullptr;
  };

  Slot& slot_for(std::uint64_t key) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = key & mask;
    while (slots_[index].value != nullptr && slots_[index].key != key) index = (index + 1) & mask;
    return slots_[index];
  }
  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    for (const Slot& slot : old) {
      if (slot.value != nullptr) slot_for(slot.key) = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);  ///< a power of two, at most half in use
  std::deque<T> values_;
};

}  // namespace cimsim

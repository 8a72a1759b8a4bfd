#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "common/units.h"

namespace cimsim {

/// Items by rising key, which is a time or a command's id. Equal keys keep their order of arrival.
template <class T>
class Agenda {
 public:
  bool empty() const { return heap_.empty(); }
  Count first_key() const { return heap_.front().key; }
  const T& first() const { return heap_.front().item; }
  bool has_due(Count key) const { return !empty() && first_key() <= key; }

  void add(Count key, const T& item) {
    heap_.push_back({key, arrivals_++, item});
    std::ranges::push_heap(heap_, Later{});
  }
  T take() {
    std::ranges::pop_heap(heap_, Later{});
    const T item = heap_.back().item;
    heap_.pop_back();
    return item;
  }

 private:
  struct Entry {
    Count key;
    Count arrival;
    T item;
  };
  struct Later {
    bool operator()(const Entry& a, const Entry& b) const {
      return std::tie(a.key, a.arrival) > std::tie(b.key, b.arrival);
    }
  };

  std::vector<Entry> heap_;
  Count arrivals_ = 0;
};

}  // namespace cimsim

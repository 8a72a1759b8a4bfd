#include "mapper/lower/slot_table.h"

namespace cimsim {

void SlotTable::add_last_users(const MacroSlots& place, Dependencies& after) {
  for (Count core = place.first_core; core < place.first_core + place.cores; ++core) {
    for (Count slot = place.slots.begin; slot < place.slots.end; ++slot) {
      const CommandId user = at(core, slot).last_user;
      if (after.empty() || after.back() != user) after.push_back(user);
    }
  }
}

void SlotTable::record_write(const MacroSlots& place, CommandId write) {
  for (Count core = place.first_core; core < place.first_core + place.cores; ++core) {
    for (Count slot = place.slots.begin; slot < place.slots.end; ++slot) {
      at(core, slot) = {write, write};
    }
  }
}

void SlotTable::record_use(const MacroSlots& place, CommandId multiply) {
  for (Count slot = place.slots.begin; slot < place.slots.end; ++slot) {
    at(place.first_core, slot).last_user = multiply;
  }
}

}  // namespace cimsim

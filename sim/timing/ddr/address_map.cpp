#include "sim/timing/ddr/address_map.h"

#include <bit>

#include "arch/spec/ddr_fields.h"
#include "common/error.h"

namespace cimsim {
namespace {

int exact_log2(Count value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return std::has_single_bit(bits) ? std::countr_zero(bits) : -1;
}

}  // namespace

Divisor::Divisor(Count value) : value_(value), shift_(exact_log2(value)) {}

AddressMap::AddressMap(const DdrSpec& spec) : burst_(spec.burst.value()) {
  Count unit = 1;
  for (const AddressField name : spec.address_mapping) {
    const Count size = size_of(name, spec);
    fields_[static_cast<std::size_t>(name)] = {unit, size, exact_log2(unit)};
    powers_of_two_ = powers_of_two_ && exact_log2(size) >= 0;
    unit *= size;
  }
  ensure(spec.burst * unit == spec.capacity(), "the address mapping does not cover the DDR");
  const Field& column = field(AddressField::column);
  interleave_ = Divisor(column.unit);
  stripe_ = Divisor(column.unit * column.size);
}

DdrLocation AddressMap::locate_by_division(Count burst) const {
  return locate_with([&](const Field& f) { return f.size == 1 ? 0 : burst / f.unit % f.size; });
}

Count AddressMap::interleaved(AddressField name) const {
  return field(name).unit < interleave_.value() ? field(name).size : 1;
}

}  // namespace cimsim

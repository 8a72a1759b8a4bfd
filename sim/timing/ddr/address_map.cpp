#include "sim/timing/ddr/address_map.h"

#include <bit>

#include "common/error.h"

namespace cimsim {
namespace {

Count size_of(AddressField name, const DdrSpec& spec) {
  switch (name) {
    case AddressField::channel:
      return spec.channels;
    case AddressField::group:
      return spec.bank_groups;
    case AddressField::bank:
      return spec.banks_per_group;
    case AddressField::row:
      return spec.rows;
    case AddressField::column:
      break;
  }
  return spec.row_size.value() / spec.burst.value();
}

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
    fields_[static_cast<std::size_t>(name)] = {Divisor(unit), Divisor(size)};
    unit *= size;
  }
  ensure(spec.burst * unit == spec.capacity(), "the address mapping does not cover the DDR");
  stripe_ = Divisor(interleave().value() * size_of(AddressField::column, spec));
}

Count AddressMap::interleaved(AddressField name) const {
  return field(name).unit.value() < interleave().value() ? field(name).size.value() : 1;
}

}  // namespace cimsim

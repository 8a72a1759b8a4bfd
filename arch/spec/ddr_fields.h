#pragma once

#include "arch/spec/ddr_spec.h"

namespace cimsim {

/// How many values an address field has.
inline Count size_of(AddressField field, const DdrSpec& spec) {
  switch (field) {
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

}  // namespace cimsim

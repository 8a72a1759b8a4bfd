#pragma once

#include "arch/spec/ddr_spec.h"

#pragma once

#include "arch/cost/chip.h"

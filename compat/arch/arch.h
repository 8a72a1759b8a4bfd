#pragma once

#include "arch/spec/arch.h"

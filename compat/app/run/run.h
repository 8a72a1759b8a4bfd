#pragma once

#include "driver/planning.h"
#include "driver/run.h"

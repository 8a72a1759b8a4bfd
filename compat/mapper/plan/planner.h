#pragma once

#include "driver/planning.h"

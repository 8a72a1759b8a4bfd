#pragma once

#include "driver/inputs.h"

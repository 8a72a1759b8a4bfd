#pragma once

#include "driver/run_options.h"

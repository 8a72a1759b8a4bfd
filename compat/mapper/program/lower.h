#pragma once

#include "mapper/lower/lower.h"

#pragma once

#include "device_description.h"
#include "graph.h"

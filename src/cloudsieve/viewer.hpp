#pragma once

// The core library and the window, cloudsieve::viewer.

#include "cloudsieve/cloudsieve.hpp"
#include "cloudsieve/window.hpp"

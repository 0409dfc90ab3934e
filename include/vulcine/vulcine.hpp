#pragma once

// The whole public API. Start with decoder.hpp.

#include "vulcine/bands.hpp"
#include "vulcine/codecs.hpp"
#include "vulcine/converter.hpp"
#include "vulcine/decoder.hpp"
#include "vulcine/device.hpp"
#include "vulcine/encoder.hpp"
#include "vulcine/error.hpp"
#include "vulcine/frame.hpp"
#include "vulcine/scaler.hpp"
#include "vulcine/vc2_stream.hpp"

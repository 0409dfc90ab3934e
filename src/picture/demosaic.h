// What the host tells the demosaic shader.
#ifndef VULCINE_PICTURE_DEMOSAIC_H
#define VULCINE_PICTURE_DEMOSAIC_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine)

// In pixels.
const uint demosaicGroupWidth = 64;
const uint demosaicGroupHeight = 4;

// What becomes of the interpolated samples.
const uint renderSamples = 0;  // Nothing.
const uint renderLight = 1;    // The matrix makes light of them, in floats.
const uint renderDisplay = 2;  // That light goes through the tone table to 16 bits.

// Bits of fraction. A balanced sample is 1 where the sensor clips, and light is 1 at a display's white.
const int balanceFraction = 16;
const int balancedFraction = 20;
const int matrixFraction = 20;
const int lightFraction = 20;

// The tone table has an entry for each light up to 2 * toneSteps, and then toneSteps for each doubling.
const int toneStepBits = 7;
const int toneSteps = 1 << toneStepBits;
const int toneLightBits = lightFraction + 7;
const int toneEntries = (toneLightBits - toneStepBits + 1) * toneSteps + 1;

struct DemosaicArguments {
    Address mosaic;
    Address targets[3];  // Red, green and blue, as in all that follows.
    Address tones;
    uint mosaicStride;
    uint targetStride;
    int mosaicWidth;
    int mosaicHeight;
    int left;  // Where in the mosaic the target lies.
    int top;
    uint width;
    uint height;
    uint redPlace;  // As in Sensor.
    int black;
    int balance[3];  // From a sample above black to a balanced one.
    int matrix[9];   // In rows.
};

VULCINE_END_SHARED
#endif

// Where the blocks of a stream lie. Constants 0 and 1 of every APV shader are the format of its samples.

#include "codecs/apv/apv.h"

layout(constant_id = 0) const uint chromaShift = 1;
layout(constant_id = 1) const uint depth = 10;

const int middleSample = 1 << depth - 1;

uint shiftOf(uint component) {
    return component == 1 || component == 2 ? chromaShift : 0;
}

// 5.3.14 and 5.3.15: a block's first sample in its plane. Macroblocks go by rows, as do the blocks in each.
uvec2 cornerOfBlock(Tile tile, uint component, uint block) {
    const uint log2Across = 1 - shiftOf(component);
    const uint macroblock = block >> log2Across + 1;
    const uint column = (tile.left + macroblock % tile.columns << log2Across) + (block & log2Across);
    const uint row = 2 * (tile.top + macroblock / tile.columns) + (block >> log2Across & 1);
    return 8 * uvec2(column, row);
}

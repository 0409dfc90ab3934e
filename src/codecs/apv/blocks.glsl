// Where the blocks of a stream lie. Needs `args`.

int middleSample() {
    return 1 << args.format.depth - 1;
}

uint shiftOf(uint component) {
    return component == 1 || component == 2 ? args.format.chromaShift : 0;
}

// 5.3.14 and 5.3.15: a block's first sample in its plane. Macroblocks go by rows, as do the blocks in each.
uvec2 cornerOfBlock(Tile tile, uint component, uint block) {
    const uint log2Across = 1 - shiftOf(component);
    const uint macroblock = block >> log2Across + 1;
    const uint column = (tile.left + macroblock % tile.columns << log2Across) + (block & log2Across);
    const uint row = 2 * (tile.top + macroblock / tile.columns) + (block >> log2Across & 1);
    return 8 * uvec2(column, row);
}

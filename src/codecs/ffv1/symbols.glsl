// What the encoder's model hands to its coder in `lines`: a word for each sample of a step, in coding order.

const int differenceBits = 20;

// `context` counts through the contexts of luma, chroma and alpha.
int packSymbol(uint context, int difference) {
    return bitfieldInsert(int(context << differenceBits), difference, 0, differenceBits);
}

uint symbolContext(int symbol) {
    return uint(symbol) >> differenceBits;
}

int symbolDifference(int symbol) {
    return bitfieldExtract(symbol, 0, differenceBits);
}

// Codes that are Golomb-Rice for small values and exponential-Golomb beyond: RDD 36, 7.1.1.1.

// RICE_EXP_COMBO_CODE(lastRiceQ, kRice, kExp). As a macro it can fill constant tables.
// It counts the Golomb-Rice values modulo 256.
#define CODEBOOK(lastRiceQ, kRice, kExp) \
    uint((lastRiceQ) | (kRice) << 8 | (kExp) << 16 | ((lastRiceQ) + 1) << (kRice) << 24)
#define EXP_GOLOMB_CODEBOOK(k) CODEBOOK(0, k, (k) + 1)

struct Codebook {
    uint lastRiceQ;
    uint kRice;
    uint kExp;
    uint riceValues;  // How many values have a Golomb-Rice code.
};

Codebook openCodebook(uint book) {
    const uvec4 fields = uvec4(unpack8(book));
    return Codebook(fields.x, fields.y, fields.z, fields.w);
}

struct Codeword {
    uint bits;  // Without its leading zeros.
    uint size;
};

Codeword codewordOf(uint value, uint book) {
    const Codebook code = openCodebook(book);
    if (value < code.riceValues) {
        const uint marker = 1u << code.kRice;
        return Codeword(marker | value & marker - 1, (value >> code.kRice) + 1 + code.kRice);
    }
    const uint bits = value - code.riceValues + (1u << code.kExp);
    return Codeword(bits, 2 * findMSB(bits) - code.kExp + code.lastRiceQ + 2);
}

// The codewords that start with so many zeros have one size, and their bits differ from their values by
// one offset.
struct CodewordKind {
    uint size;
    int offset;
};

CodewordKind kindOfCodeword(uint zeros, uint book) {
    const Codebook code = openCodebook(book);
    const bool rice = zeros <= code.lastRiceQ;
    return CodewordKind(zeros + (rice ? 1 + code.kRice : zeros + code.kExp - code.lastRiceQ),
                        int(rice ? zeros - 1 << code.kRice : code.riceValues - (1u << code.kExp)));
}

// The codeword at the top of `bits`. A `size` over 32 means that there is none, and the value is rubbish.
uint decodeCodeword(uint bits, uint book, out uint size) {
    const CodewordKind kind = kindOfCodeword(31 - findMSB(bits), book);
    size = kind.size;
    return (bits >> (32 - size & 31)) + kind.offset;
}

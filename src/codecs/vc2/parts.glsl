// 13.5.6: a part is one run of codes in a slice. High Quality has one for each component, and Low Delay one
// for luma and one for both kinds of chroma. The includer defines what is done with its coefficients.

void enterSubband(uint number, uint matrixEntry);
bool visitFour(CoefficientQuads quad);  // If it declines, they are visited one by one.
void visitOne(Coefficients coefficient);

// Counted from the first of the dispatch.
uint ownSlice() {
    return linearGroup() * sliceLanes + gl_LocalInvocationIndex;
}

void walkRow(Address row, uint left, uint right) {
    for (uint x = left; x < right;) {
        const Address place = row + 4 * x;
        if (x % 4 == 0 && x + 4 <= right && visitFour(CoefficientQuads(place))) {
            x += 4;
        } else {
            visitOne(Coefficients(place));
            x += 1;
        }
    }
}

// Visits a range of the part's rows, which are counted through its subbands.
void walkRows(uint slice, uint part, ivec2 rows) {
    const uvec2 slices = uvec2(GEOMETRY.slicesAcross, GEOMETRY.slicesDown);
    const uvec2 place = uvec2((args.firstSlice + slice) % slices.x, (args.firstSlice + slice) / slices.x);
    const Address coefficients = JOB.coefficients;
    const uint count = GEOMETRY.subbandCount;
    for (uint number = 0; number < count; ++number) {
        const Subband subband = GEOMETRY.components[part].coded[number];
        const uvec2 size = uvec2(subband.width, subband.height);
        const uvec2 first = size * place / slices;
        const uvec2 end = size * (place + 1) / slices;
        const int height = int(end.y - first.y);
        enterSubband(number, subband.matrixEntry);
        for (int row = max(rows.x, 0); row < min(rows.y, height); ++row) {
            walkRow(coefficients + 4ul * indexIn(subband, 0, first.y + row), first.x * subband.step,
                    end.x * subband.step);
        }
        rows -= height;
    }
}

const ivec2 allRows = ivec2(0, 1 << 30);

// 13.5.3.1: the sizes in bits within a Low Delay slice, after the 7 of its index.
struct LowDelayBits {
    uint lengthField;
    uint codes;
};

LowDelayBits lowDelayBitsOf(SliceSizing sizing, uint slice) {
    const uint number = args.firstSlice + slice;
    const uint bits = 8 * uint(bytesBefore(sizing, number + 1) - bytesBefore(sizing, number)) - 7;
    const uint lengthField = findMSB(bits - 1) + 1;
    return LowDelayBits(lengthField, bits - lengthField);
}

// The context of a sample (RFC 9043, 3.5). The includer defines `largeContext` and `quantize`.

// 3.2: the neighbours of a sample.
struct Neighbours {
    int left;
    int leftLeft;
    int topLeft;
    int top;
    int topRight;
    int topTop;
};

// 3.5. Where it is negative, the difference is coded with the opposite sign.
int contextOf(Neighbours near, uint set) {
    int context = quantize(1, set, near.topLeft - near.top) + quantize(2, set, near.top - near.topRight);
    if (largeContext) {
        context += quantize(3, set, near.leftLeft - near.left) + quantize(4, set, near.topTop - near.top);
    }
    return context + quantize(0, set, near.left - near.topLeft);
}

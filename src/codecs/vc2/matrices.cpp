// Annex D: the default quantisation matrices.

#include "codecs/vc2/transform.hpp"

namespace vulcine::vc2 {
namespace {

constexpr uint32_t deepest = 4;

/// A digit in base 36 for each subband, by horizontal depth and then depth.
using Matrices = std::array<std::array<std::string_view, deepest + 1>, deepest + 1>;

/// By wavelet. The last is for Haar without a shift down the picture, and LeGall across it.
constexpr std::array<Matrices, noWavelet + 1> allMatrices{{
    {{{"0", "5330", "5330441", "5330441552", "5330441552663"},
      {"30", "30330", "30330441", "30330441552", "30330441552663"},
      {"303", "303553", "303553664", "303553664775"},
      {"3035", "3035885", "3035885996"},
      {"30358", "30358aa8"}}},
    {{{"0", "4220", "4220442", "4220442553", "4220442553775"},
      {"20", "20331", "20331442", "20331442664", "20331442664886"},
      {"203", "203664", "203664775", "203664775997"},
      {"2036", "2036886", "2036886aa8"},
      {"20368", "20368bb9"}}},
    {{{"0", "5330", "5330441", "5330441552", "5330441552663"},
      {"30", "30330", "30330441", "30330441552", "30330441552663"},
      {"303", "303552", "303552664", "303552664775"},
      {"3035", "3035885", "3035885996"},
      {"30358", "30358aa8"}}},
    {{{"0", "8440", "c884440", "gcc8884440", "kggccc8884440"},
      {"40", "a6440", "ea884440", "iecc8884440", "miggccc8884440"},
      {"620", "c86440", "gca884440", "kgecc8884440"},
      {"8420", "ea86440", "ieca884440"},
      {"a6420", "gca86440"}}},
    {{{"0", "8440", "8440440", "8440440440", "8440440440440"},
      {"40", "62440", "62440440", "62440440440", "62440440440440"},
      {"402", "402440", "402440440", "402440440440"},
      {"4024", "4024662", "4024662662"},
      {"40246", "40246884"}}},
    {{{"0", "0448", "044888c", "044888cddh", "044888cddhhhl"},
      {"04", "0466a", "0466abbf", "0466abbfffj", "0466abbfffjjjn"},
      {"046", "04688c", "04688cddh", "04688cddhhhl"},
      {"0468", "0468bbf", "0468bbfffj"},
      {"0468b", "0468bddh"}}},
    {{{"0", "3110", "3110442", "3110442665", "3110442665997"},
      {"10", "10332", "10332664", "10332664887", "10332664887bb9"},
      {"103", "103665", "103665998", "103665998bba"},
      {"1036", "1036aa8", "1036aa8ccb"},
      {"1036a", "1036addc"}}},
    {{{"0", "6420", "6420531", "6420531642", "6420531642652"},
      {"20", "31420", "31420531", "31420531642", "31420531642652"},
      {"203", "203642", "203642652", "203642652753"},
      {"2036", "2036874", "2036874975"},
      {"20368", "20368b97"}}},
}};

}  // namespace

std::optional<std::vector<uint32_t>> defaultMatrix(const Transform& transform) {
    const bool mixed =
        transform.verticalWavelet == haarWithoutShift && transform.horizontalWavelet == leGall53;
    if (!mixed && transform.verticalWavelet != transform.horizontalWavelet) return std::nullopt;
    if (transform.depth > deepest || transform.horizontalDepth > deepest) return std::nullopt;
    const Matrices& matrices = mixed ? allMatrices.back() : allMatrices[transform.verticalWavelet];
    std::vector<uint32_t> matrix;
    for (const char digit : matrices[transform.horizontalDepth][transform.depth])
        matrix.push_back(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    return matrix.empty() ? std::nullopt : std::optional(matrix);
}

}  // namespace vulcine::vc2

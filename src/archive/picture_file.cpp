#include "archive/picture_file.hpp"

#include <algorithm>

#include "archive/compatibility.hpp"
#include "codecs/dpx/raster.hpp"
#include "codecs/tiff/raster.hpp"

namespace vulcine::archive {
namespace {

constexpr uint16_t dpxBottomUp = 2;

void startAt(PictureFile& picture, uint64_t offset) {
    picture.offset = offset;
    picture.layout.size -= offset;
    for (Element& element : picture.layout.elements) element.offset -= offset;
}

PictureFile splitDpx(const dpx::Header& header, uint64_t fileSize) {
    const dpx::Raster raster = dpx::locateRaster(header, fileSize);
    PictureFile picture{raster.stored.width, raster.stored.height, raster.stored.format};
    Packing& layout = picture.layout = raster.packing;
    // As in RAWcooked, the last row has its padding too, and only bottom-up pictures are set upright.
    if (!layout.continuous) {
        layout.size =
            std::min(header.imageOffset + layout.elements.front().stride * picture.height, fileSize);
    }
    layout.bottomUp = header.orientation == dpxBottomUp;
    picture.turned = raster.turn.mirrored || raster.turn.transposed;
    startAt(picture, header.imageOffset);
    picture.obstacle = rawcookedObstacle(header, picture);
    return picture;
}

PictureFile splitTiff(View file) {
    const tiff::Directory directory(file);
    const tiff::Raster raster = tiff::locateRaster(directory, file.size());
    if (raster.bands.size() > 1)
        throw UnsupportedData("the strips of the TIFF file do not follow one another");
    PictureFile picture{raster.width, raster.height, raster.format};
    picture.layout = raster.bands.front().packing;
    picture.turned = directory.number(tiff::Tag::Orientation, 1) != 1;
    startAt(picture, std::ranges::min(picture.layout.elements, {}, &Element::offset).offset);
    picture.obstacle = rawcookedObstacle(directory, picture);
    return picture;
}

}  // namespace

PictureFile splitPicture(const std::string& codec, View file) {
    return codec == "dpx" ? splitDpx(dpx::readHeader(file), file.size()) : splitTiff(file);
}

Packing rawcookedLayout(View before, View after, std::optional<uint64_t> fileSize, const VideoInfo& video) {
    const std::string_view magic = textOf(before).substr(0, 4);
    if (magic == "SDPX" || magic == "XPDS") {
        // RAWcooked records no size for DPX, and takes 12-bit filled rows to have no alignment.
        const dpx::Header header = dpx::readHeader(before);
        PictureFile picture = splitDpx(header, INT64_MAX);
        if (header.depth == 12 && header.packing != dpx::packed) {
            dpx::removeRowAlignment(picture.layout, {picture.width, picture.height, picture.format});
        }
        return picture.layout;
    }
    if (!magic.starts_with("II") && !magic.starts_with("MM"))
        throw DataError("its header is neither DPX nor TIFF");
    const uint64_t pictureSize = layoutSize(defaultLayout(video.format), video.width, video.height);
    if (fileSize && *fileSize != before.size() + pictureSize + after.size()) {
        throw DataError("its recorded size does not suit its picture");
    }
    Data file(before.begin(), before.end());
    file.resize(before.size() + pictureSize);
    file.insert(file.end(), after.begin(), after.end());
    return splitTiff(file).layout;
}

}  // namespace vulcine::archive

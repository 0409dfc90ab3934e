#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "gpu/buffer.hpp"
#include "gpu/context.hpp"
#include "gpu/shader.hpp"

namespace vulcine::gpu {

struct Recording;

/// Work on different engines overlaps. Upload and Download can only copy.
enum class Engine { Compute, Upload, Download };

/// A list of work for the device, which one thread records and then runs.
///
/// `run` waits, so whatever it wrote is ready for any later list on any thread, and the buffers it used
/// need only outlive the call. Overlap comes from running lists on several threads.
/// Within a list, commands may overlap unless a barrier parts them.
class Commands {
public:
    explicit Commands(Context& context, Engine engine = Engine::Compute);
    ~Commands();

    /// `arguments` become the shader's push constants.
    template <class Arguments>
    void dispatch(const Kernel& kernel, const Arguments& arguments, Grid grid) {
        static_assert(sizeof(Arguments) <= 128 && std::is_trivially_copyable_v<Arguments>);
        dispatch(kernel, std::as_bytes(std::span(&arguments, 1)), grid);
    }

    void copy(const Buffer& from, const Buffer& to);

    /// Offset and size must be multiples of 4.
    void fill(const Buffer& buffer, uint32_t word);

    /// Makes later commands wait for earlier ones and see what they wrote.
    void barrier();

    /// Puts a table in device memory for the commands that follow. It is kept while this object lives.
    template <class T>
    Buffer upload(const std::vector<T>& table) {
        return upload(std::as_bytes(std::span(table)));
    }

    /// A pinned buffer that, after `run`, holds what the commands so far left in `buffer`.
    Buffer download(const Buffer& buffer);

    /// Submits what was recorded and waits for it. More may be recorded afterwards.
    void run();

private:
    void dispatch(const Kernel& kernel, std::span<const std::byte> arguments, Grid grid);
    Buffer upload(std::span<const std::byte> bytes);
    Recording& recording(const char* stage);

    Context& context_;
    Engine engine_;
    std::unique_ptr<Recording> recording_;
    std::vector<Buffer> held_;
};

}  // namespace vulcine::gpu

#pragma once

#include <stdexcept>

namespace vulcine {

/// Every failure that Vulcine reports. `what()` is a message for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The data is damaged, cut short, or uses a feature that Vulcine lacks.
class DataError : public Error {
public:
    using Error::Error;
};

/// The data may well be sound, but in a variant of its format for which there is no kernel.
class UnsupportedData : public DataError {
public:
    using DataError::DataError;
};

/// The caller asked for something that cannot be done, such as an unknown pixel format.
class UsageError : public Error {
public:
    using Error::Error;
};

/// There is no usable device, or it failed or ran out of memory.
class DeviceError : public Error {
public:
    using Error::Error;
};

}  // namespace vulcine

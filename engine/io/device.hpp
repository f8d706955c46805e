// Pipes, terminals and other files that can make their user wait.
#pragma once

#include "engine/base/descriptor.hpp"
#include "engine/io/file_journal.hpp"

namespace lather {

enum class Direction { Read, Write };

/// Waits until a call would not block. False after `milliseconds`, unless that is negative. Throws Cancelled.
bool wait_until_ready(const Descriptor& file, Direction direction, const Cancellation& cancellation,
                      int milliseconds = -1);

/// A copy of the descriptor that a path such as /dev/stdin or /dev/fd/3 stands for; none for other paths.
Descriptor inherited_descriptor(std::string_view path);

/// Writes straight to a device or pipe, or to a descriptor that the process inherited, such as /dev/stdout.
/// Null if `path` is an ordinary file, or is absent.
std::unique_ptr<OutputFile> open_device(const std::string& path, const Cancellation& cancellation);

} // namespace lather

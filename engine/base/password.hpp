// Kettle's "Encrypted 2be98..." passwords. They are obscured, not secret: anyone can reverse them.
#pragma once

#include <string>
#include <string_view>

namespace lather {

/// The clear password. Text without the "Encrypted " prefix is returned as it is.
std::string reveal_password(std::string_view stored);

/// What Kettle would save. Text that holds a variable stays readable.
std::string obscure_password(std::string_view clear);

} // namespace lather

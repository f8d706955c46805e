#include "cli/kettle/kettle_flags.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"

#include <algorithm>

namespace lather {

KettleFlags::KettleFlags(std::span<const std::string> words, std::span<const std::string_view> with_value,
                         std::span<const std::string_view> switches) {
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::size_t start = word->starts_with("--")                            ? 2
                                  : word->starts_with('-') || word->starts_with('/') ? 1
                                                                                     : 0;
        const std::size_t end = word->find_first_of("=:");
        const std::string flag = start > 0 ? ascii_lower(word->substr(start, end - start)) : "";
        const bool takes_value = std::find(with_value.begin(), with_value.end(), flag) != with_value.end();
        if (!takes_value && std::find(switches.begin(), switches.end(), flag) == switches.end()) {
            arguments_.push_back(*word);
            continue;
        }
        if (takes_value && end == std::string::npos && word + 1 == words.end()) {
            throw Error("the flag -" + flag + " needs a value");
        }
        const std::string value = end != std::string::npos ? word->substr(end + 1) : takes_value ? *++word : "Y";
        if (flag != "param") {
            values_[flag] = value;
        } else if (const std::size_t equals = value.find('='); equals != std::string::npos) {
            parameters_.emplace_back(value.substr(0, equals), value.substr(equals + 1));
        } else {
            throw Error("write a parameter as -param:NAME=VALUE");
        }
    }
}

std::string KettleFlags::value(std::string_view flag) const {
    const auto found = values_.find(flag);
    return found == values_.end() ? "" : found->second;
}

bool KettleFlags::is_on(std::string_view flag) const {
    return same_name(value(flag), "Y") || same_name(value(flag), "true");
}

} // namespace lather

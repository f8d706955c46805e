#include "wsdl/reply/fingerprint.hpp"

namespace lather::wsdl {
namespace {

/// References may run in circles, so only the nearest are followed.
constexpr int most_references = 2;

struct Hasher {
    const Reply& reply;
    std::uint64_t hash = 0;

    void add(std::string_view text) {
        constexpr std::uint64_t odd_factor = 0x9E3779B97F4A7C15;
        hash = (hash ^ (hash >> 32)) * odd_factor + std::hash<std::string_view>()(text);
    }

    void add(xml::Element element, std::string_view skipped, int references) {
        std::string scratch;
        add(xml::first_element(element) ? "" : xml::text_of(element, scratch));
        for (const pugi::xml_attribute each : element.attributes()) {
            if (reply.is_data(element, each)) {
                add(each.value());
            }
        }
        for (const xml::Element child : xml::Elements(element)) {
            const xml::Element value = reply.follow(child);
            const int followed = references + (value == child ? 0 : 1);
            if (xml::local_name(child) != skipped && followed <= most_references) {
                add(xml::local_name(child));
                add(value, "", followed);
            }
        }
    }
};

} // namespace

std::uint64_t fingerprint(std::uint64_t hash, const Reply& reply, xml::Element element, std::string_view skipped) {
    Hasher hasher{reply, hash};
    hasher.add(element, skipped, 0);
    return hasher.hash;
}

} // namespace lather::wsdl

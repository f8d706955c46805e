#include "cli/metadata/service_command.hpp"

namespace lather {
namespace {

class Browse final : public ServiceCommand {
public:
    void print(const Cancellation& stop) const override {
        (is_xmla() ? list_cubes(stop) : list_models(stop)).print(format_, stop);
    }

private:
    static Listing listing_by(const std::string& container) {
        return Listing({{container, Type::String},
                        {"kind", Type::String},
                        {"code", Type::String},
                        {"id", Type::String},
                        {"name", Type::String},
                        {"description", Type::String}});
    }

    Listing list_models(const Cancellation& stop) const {
        Listing listing = listing_by("data_source");
        metadata::Settings service = settings(stop);
        const std::vector<std::string> sources = service.data_source.empty()
                                                     ? metadata::Client(service, stop, log()).data_sources()
                                                     : std::vector{service.data_source};
        for (const std::string& source : sources) {
            service.data_source = source;
            metadata::Client client(service, stop, log());
            for (const auto& [kind, elements] : {std::pair("model", client.models()), {"table", client.tables()}}) {
                for (const metadata::Element& each : elements) {
                    listing.add({source, kind, each.code, each.id, each.display_name, each.description});
                }
            }
        }
        return listing;
    }

    Listing list_cubes(const Cancellation& stop) const {
        Listing listing = listing_by("catalog");
        for (const xmla::Cube& cube : xmla_client(stop).cubes()) {
            listing.add({cube.catalog, "cube", cube.name, '[' + cube.name + ']', cube.caption, cube.description});
        }
        return listing;
    }
};

} // namespace

CommandType browse_command() {
    return {"browse", "List the models and tables of a metadata service, or the cubes of an XMLA server",
            std::make_unique<Browse>()};
}

} // namespace lather

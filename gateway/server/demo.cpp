#include "gateway/server/demo.hpp"

#include "engine/base/descriptor.hpp"

#include <filesystem>
#include <fstream>

namespace lather::gateway {
namespace {

struct DemoFile {
    const char* name;
    std::string_view text;
};

/// The files of gateway/server/demo, built into the program.
constexpr DemoFile demo_files[] = {
#include <demo_files.inc>
};

GatewayConfig set_up(const std::filesystem::path& folder, int port, const Cancellation& stop) {
    for (const auto& [name, text] : demo_files) {
        std::filesystem::create_directories((folder / name).parent_path());
        if (!(std::ofstream(folder / name) << text << std::flush)) {
            throw system_failure("cannot write the demo's files");
        }
    }
    GatewayConfig config = GatewayConfig::load(folder / "gateway.yaml");
    config.listen.port = port;
    open_database(config.source("design").connection, Zone(), stop)->execute_script(read_file(folder / "data.sql"));
    return config;
}

} // namespace

DemoGateway::Scratch::Scratch() : path(std::filesystem::temp_directory_path() / "lather-demo-XXXXXX") {
    if (!mkdtemp(path.data())) {
        throw system_failure("cannot make a folder for the demo");
    }
}

DemoGateway::Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

DemoGateway::DemoGateway(int port, const Log& log, const Cancellation& stop)
    : gateway_(set_up(scratch_.path, port, stop), log, stop) {}

} // namespace lather::gateway

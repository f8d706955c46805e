#include "cli/command.hpp"
#include "engine/base/log_setup.hpp"
#include "gateway/server/demo.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/resource.h>

namespace lather {
namespace {

using namespace gateway;

/// Each connection, query and write holds a few descriptors, and the usual limit is about a thousand.
void allow_many_files() {
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

class Serve final : public Command {
public:
    void describe(Arguments& arguments) override {
        arguments.optional("--config", config_, "The YAML file that names the data sources");
        arguments.flag("--demo", demo_, "Serve a scratch copy of made-up data, with no config and no login");
        arguments.optional("--port", port_, "In place of the config's port or 8080; 0 picks a free one");
        arguments.flag("--check", check_, "Check the config and the models, and serve nothing");
        arguments.choice("--level", level_, {"Error", "Basic", "Detailed"}, "Detailed logs every call");
    }

    int run(const Cancellation& stop) override {
        if (demo_ != config_.empty() || (demo_ && check_)) {
            throw Error("give either --config FILE or --demo");
        }
        if (port_ && (*port_ < 0 || *port_ > 65'535)) {
            throw Error("--port must be from 0 to 65535");
        }
        allow_many_files();
        const Log log("Gateway", log_level_named(level_).value());
        if (demo_) {
            const DemoGateway demo(int(port_.value_or(ListenSettings().port)), log, stop);
            return serve(demo.url(), stop);
        }
        GatewayConfig config = GatewayConfig::load(config_);
        if (check_) {
            const MetaService service(config.service, log, stop);
            fmt::print("{} and its models are sound\n", config_);
            return 0;
        }
        config.listen.port = int(port_.value_or(config.listen.port));
        const Gateway gateway(std::move(config), log, stop);
        return serve(gateway.url(), stop);
    }

private:
    static int serve(const std::string& url, const Cancellation& stop) {
        fmt::print("Serving {}\n", url);
        std::fflush(stdout);
        for (pollfd event{stop.descriptor(), POLLIN, 0}; !stop.requested();) {
            poll(&event, 1, -1);
        }
        return 0;
    }

    std::string config_;
    bool demo_ = false;
    bool check_ = false;
    std::optional<std::int64_t> port_;
    std::string level_ = "Basic";
};

} // namespace

CommandType serve_command() {
    return {"serve", "Host the metadata service", std::make_unique<Serve>()};
}

} // namespace lather

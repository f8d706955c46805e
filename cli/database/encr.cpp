#include "cli/command.hpp"
#include "cli/secret.hpp"
#include "engine/base/password.hpp"
#include "engine/io/file_journal.hpp"
#include "engine/io/row_writer.hpp"

namespace lather {
namespace {

class EncrCommand final : public Command {
public:
    void describe(Arguments& arguments) override {
        arguments.optional("PASSWORD", password_, "Left out, it comes from LATHER_PASSWORD or a prompt.");
    }

    int run(const Cancellation& stop) override {
        standard_output().write(
            obscure_password(password_.empty() ? read_secret("LATHER_PASSWORD", "Password: ", stop) : password_) +
            '\n');
        return 0;
    }

private:
    std::string password_;
};

} // namespace

CommandType encr_command() {
    return {"encr", "Obscures a password as Kettle's files have it. Anyone can reverse that.",
            std::make_unique<EncrCommand>()};
}

} // namespace lather

#include "engine/io/child_process.hpp"

#include "engine/base/cancellation.hpp"
#include "engine/base/descriptor.hpp"
#include "engine/base/error.hpp"
#include "engine/base/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <map>

namespace lather {
namespace {

struct Pipe {
    Descriptor reading;
    Descriptor writing;

    Pipe() {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) {
            throw system_failure("cannot make a pipe");
        }
        reading = Descriptor(ends[0]);
        writing = Descriptor(ends[1]);
    }

    /// All that has been written so far, without waiting.
    std::string take() const {
        int waiting = 0;
        ioctl(reading.get(), FIONREAD, &waiting);
        std::string bytes(waiting, '\0');
        bytes.resize(waiting > 0 ? std::max<ssize_t>(read(reading.get(), bytes.data(), bytes.size()), 0) : 0);
        return bytes;
    }
};

std::vector<std::string> environment_of(const ChildCommand& command) {
    std::map<std::string, std::string> by_name;
    for (char** line = environ; *line; ++line) {
        by_name[std::string(split(*line, '=').front())] = *line;
    }
    // The system starts no program with a longer line, so one large variable would stop every command.
    constexpr std::size_t longest_line = (std::size_t{128} << 10) - 1;
    for (const auto& [name, value] : command.environment) {
        std::string line = fmt::format("{}={}", name, value);
        if (line.find('=') == name.size() && line.find('\0') == std::string::npos && line.size() <= longest_line) {
            by_name[name] = std::move(line);
        }
    }
    std::vector<std::string> lines;
    lines.reserve(by_name.size());
    for (auto& [name, line] : by_name) {
        lines.push_back(std::move(line));
    }
    return lines;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    for (std::string& text : texts) {
        if (text.find('\0') != std::string::npos) {
            throw Error(fmt::format("the argument {} holds a zero byte, which no program can take", in_quotes(text)));
        }
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

/// Gives 0 or the reason for failing. The child leads a session of its own, so that one signal reaches all it starts.
int spawn(pid_t& child, std::vector<std::string> words, const ChildCommand& command, const std::array<Pipe, 2>& pipes) {
    std::vector<std::string> environment = environment_of(command);
    const std::vector<char*> arguments = pointers_to(words);
    const std::vector<char*> lines = pointers_to(environment);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, pipes[0].writing.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, pipes[1].writing.get(), STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    if (!command.folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    const int failure = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), lines.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/// A running program, which does not outlive this object.
class Child {
public:
    Child(const ChildCommand& command, const std::array<Pipe, 2>& pipes) {
        if (command.words.empty() || command.words.front().empty()) {
            throw Error("no program is named");
        }
        if (!command.folder.empty() && access((command.folder + "/.").c_str(), X_OK) != 0) {
            throw system_failure("cannot run in " + command.folder);
        }
        std::vector<std::string> words = command.words;
        int failure = spawn(id_, words, command, pipes);
        if (failure == ENOEXEC) {
            // A script with no #! line, which Java gives to sh too.
            words.insert(words.begin(), {"/bin/sh", "--"});
            failure = spawn(id_, words, command, pipes);
        }
        if (failure != 0) {
            errno = failure;
            throw system_failure("cannot run " + command.words.front());
        }
        exit_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, id_, 0)));
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    ~Child() {
        if (id_ != 0) {
            kill(-id_, SIGTERM);
            pollfd ending{exit_.get(), POLLIN, 0};
            poll(&ending, 1, 500);
            kill(-id_, SIGKILL);
            TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
        }
    }

    /// Readable once the program has ended. Old kernels have none.
    const Descriptor& exit() const { return exit_; }

    std::optional<int> status() {
        int status = 0;
        const pid_t ended = waitpid(id_, &status, WNOHANG);
        if (ended == 0) {
            return std::nullopt;
        }
        id_ = 0;
        if (ended < 0) {
            throw system_failure("cannot learn how the program ended");
        }
        return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }

private:
    pid_t id_ = 0;
    Descriptor exit_;
};

} // namespace

int run_child(const ChildCommand& command, const ChildListener& listen, const Cancellation& cancellation) {
    cancellation.check();
    // The writing ends stay open here: the run ends with the program, and not with a daemon that it left behind.
    const std::array<Pipe, 2> pipes;
    Child child(command, pipes);
    std::array<pollfd, 4> watched{{{pipes[0].reading.get(), POLLIN, 0},
                                   {pipes[1].reading.get(), POLLIN, 0},
                                   {child.exit().get(), POLLIN, 0},
                                   {cancellation.descriptor(), POLLIN, 0}}};
    for (;;) {
        poll(watched.data(), watched.size(), child.exit() ? -1 : 10);
        cancellation.check();
        const std::optional<int> status = child.status();
        for (const ChildStream stream : {ChildStream::Output, ChildStream::Errors}) {
            if (const std::string bytes = pipes.at(static_cast<std::size_t>(stream)).take(); !bytes.empty()) {
                listen(stream, bytes);
            }
        }
        if (status) {
            return *status;
        }
    }
}

} // namespace lather

#include "gateway/metadata/keep_alive.hpp"

#include <condition_variable>
#include <mutex>

namespace lather::metadata {

KeepAlive::KeepAlive(Client& client, std::string_view operation, std::string content)
    : thread_([&client, operation, content = std::move(content)](const std::stop_token& stop) {
          const std::chrono::duration<double> pause(client.keep_alive_seconds());
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any never;
          while (!never.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) {
              client.notify(operation, content);
          }
      }) {}

} // namespace lather::metadata

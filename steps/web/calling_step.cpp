#include "steps/web/calling_step.hpp"

#include "engine/value/default_masks.hpp"

#include <algorithm>
#include <deque>

namespace lather {
namespace {

struct Pending {
    std::optional<HttpCall> call;
    std::optional<Fault> fault;
};

} // namespace

CallingStep::CallingStep(Binding& binding, HttpSettings settings) : binding_(binding), settings_(std::move(settings)) {
    // Rows may log in as different users, so one row's session must not reach the next.
    settings_.keep_cookies = false;
    settings_.validate();
}

CallingStep::Slot CallingStep::use(std::string_view field) {
    const std::size_t index = binding_.input().index_of(field);
    used_.emplace_back(index, Converter::formatter(binding_.input()[index], binding_.conventions()));
    return used_.size() - 1;
}

void CallingStep::add_output(const std::string& name, Type type) {
    appended_.add(made_field(name, type, binding_.conventions()));
    Schema output = binding_.input();
    output.add(appended_);
    binding_.set_output(std::move(output));
}

void CallingStep::start(Context& context) {
    client_.emplace(settings_, context.cancellation(), context.log());
}

void CallingStep::process(const Batch& batch, Context& context) {
    Faults unreadable;
    Batch texts(batch.rows());
    for (const auto& [index, formatter] : used_) {
        texts.add(formatter(batch[index], unreadable));
    }
    const auto start_call = [&](std::size_t row) -> Pending {
        if (const auto fault = std::ranges::find(unreadable, row, &Fault::row); fault != unreadable.end()) {
            return {.fault = *fault};
        }
        try {
            std::optional<HttpRequest> message = request(Row(texts, row));
            return message ? Pending{client_->start(std::move(*message))} : Pending();
        } catch (const Error& error) {
            return {.fault = Fault{.row = row, .message = error.what()}};
        }
    };

    // Each row goes on as soon as it is answered, so a failure stops the calls for the rows after it.
    std::deque<Pending> pending;
    for (std::size_t row = 0; row < batch.rows(); ++row, pending.pop_front()) {
        while (pending.size() < std::min<std::size_t>(settings_.parallel, batch.rows() - row)) {
            pending.push_back(start_call(row + pending.size()));
        }
        auto& [call, fault] = pending.front();
        BatchBuilder answer(appended_);
        try {
            if (!fault) {
                append_answer(call ? &*call : nullptr, answer);
                answer.end_row();
            }
        } catch (const Error& error) {
            fault = Fault{.row = row, .message = error.what()};
        }
        if (fault) {
            context.reject(batch, {*fault});
        } else {
            Batch output = batch.slice(row, 1).compacted();
            output.add(answer.finish().compacted());
            context.emit(output);
        }
    }
}

double timeout_from(std::int64_t milliseconds, double otherwise) {
    constexpr double day = 86'400;
    return milliseconds > 0 ? std::min(static_cast<double>(milliseconds) / 1000, day) : otherwise;
}

} // namespace lather

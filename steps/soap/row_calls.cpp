#include "steps/soap/row_calls.hpp"

#include "engine/base/text.hpp"
#include "engine/value/conventions.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lather {
namespace {

constexpr std::size_t most_unanswered_waiting = 1000;

} // namespace

bool FieldArgument::is_listed() const {
    return std::ranges::any_of(path.steps, &wsdl::Path::Step::each);
}

void RowCalls::reject_all(const Batch& input, const Error& error, Context& context) const {
    if (!has_error_hop_) {
        // The engine cannot number rows that were regrouped.
        const std::string last = input.rows() > 1 ? fmt::format(" to {}", rows_done_ + input.rows()) : "";
        throw Error(fmt::format("row {}{}: {}", rows_done_ + 1, last, error.what()));
    }
    const auto* const fault = dynamic_cast<const SoapFault*>(&error);
    Faults faults;
    for (std::size_t row = 0; row < input.rows(); ++row) {
        faults.push_back({row, "", error.what(), fault ? fault->code : ""});
    }
    context.reject(input, std::move(faults));
}

template <class Work>
auto RowCalls::or_reject(const Batch& input, Context& context, Work work) const -> std::optional<decltype(work())> {
    try {
        return work();
    } catch (const Error& error) {
        reject_all(input, error, context);
        return std::nullopt;
    }
}

RowCalls::RowCalls(RowCallPlan plan, Binding& binding)
    : plan_(std::move(plan)), input_(binding.input()), has_input_(binding.has_input()),
      has_error_hop_(binding.has_error_hop()), reply_schema_(plan_.call.declared_columns()) {
    plan_.call.validate();
    if (reply_schema_) {
        Schema output = plan_.pass_input ? input_ : Schema();
        output.add(*reply_schema_);
        binding.set_output(std::move(output));
    } else {
        binding.defer_output();
    }
    if (!plan_.call.is_safe()) {
        binding.declare_writes();
    }
}

void RowCalls::start(Context& context) {
    service_.emplace(plan_.call, context.conventions().zone, context.cancellation(), context.log());
    reader_.emplace(*service_);
    service_->log_in();
}

void RowCalls::run(Context& context) {
    if (!has_input_) {
        group_.emplace_back(1);
    }
    for (;;) {
        while (!calls_.empty() && (calls_.ready() || !context.input_ready())) {
            // Whichever comes first, a reply or more input, should not wait for the other.
            calls_.ready() ? deliver_oldest(context) : context.cancellation().sleep(1);
        }
        const std::optional<Batch> batch = has_input_ ? context.read() : std::nullopt;
        if (!batch) {
            break;
        }
        for (std::size_t row = 0; row < batch->rows(); ++row) {
            if (!joins_group(*batch, row)) {
                call_for_group(context);
            }
            group_.push_back(batch->slice(row, 1));
            if (group_.size() >= plan_.group_size) {
                call_for_group(context);
            }
        }
    }
    if (!group_.empty()) {
        call_for_group(context);
    }
    while (!calls_.empty()) {
        deliver_oldest(context);
    }
    reply_schema(context);
    pass_unanswered(context);
}

/// What is sent once for a whole group must be the same in all of its rows.
bool RowCalls::joins_group(const Batch& batch, std::size_t row) const {
    return group_.empty() || std::ranges::all_of(plan_.arguments, [&](const FieldArgument& each) {
               return each.is_listed() || batch[each.column].at(row) == group_[0][each.column].at(0);
           });
}

Invocation RowCalls::invocation_for(const Batch& group, const Context& context) const {
    Invocation invocation = service_->invocation();
    for (const FieldArgument& each : plan_.arguments) {
        const Column column = context.nulls_of(group[each.column]);
        for (std::size_t row = 0; row < (each.is_listed() ? group.rows() : 1); ++row) {
            wsdl::Argument& argument =
                invocation.arguments.emplace_back(wsdl::Argument{each.path, column.at(row), column.type()});
            for (wsdl::Path::Step& step : argument.path.steps) {
                step.index = step.each ? row : step.index;
            }
            if (auto* const text = std::get_if<std::string>(&argument.value);
                text && plan_.trim_text && argument.type == Type::String) {
                *text = std::string(trimmed(*text));
            }
        }
    }
    return invocation;
}

void RowCalls::call_for_group(Context& context) {
    const Batch group = Batch::concatenated(std::exchange(group_, {}));
    while (calls_.size() >= static_cast<std::size_t>(plan_.call.connection.http.parallel)) {
        deliver_oldest(context);
    }
    try {
        SoapService::Started started = service_->start(invocation_for(group, context));
        calls_.add(std::move(started.call),
                   reader_->opener(std::move(started.finish), service_->invocation().operation));
        inputs_.push_back(group);
    } catch (const ValueError& error) {
        while (!calls_.empty()) {
            deliver_oldest(context);
        }
        reject_all(group, error, context);
        rows_done_ += group.rows();
    }
}

void RowCalls::deliver_oldest(Context& context) {
    const Batch input = std::move(inputs_.front());
    inputs_.pop_front();
    if (std::optional<Page> page = or_reject(input, context, [&] { return calls_.next(); })) {
        if (plan_.pass_input && plan_.group_size > 1) {
            deliver_paired(input, *page, context);
        } else {
            deliver(input, *page, context);
        }
    }
    rows_done_ += input.rows();
}

void RowCalls::deliver(const Batch& input, Page& page, Context& context) {
    for (bool answered = false;; answered = true) {
        std::optional<std::optional<wsdl::Rows>> next = or_reject(input, context, [&] { return reader_->next(page); });
        if (!next || !*next) {
            if (next && !answered && keeps_unanswered()) {
                unanswered_.push_back(input);
                pass_unanswered(context);
            }
            return;
        }
        wsdl::Rows& rows = **next;
        reply_schema(context);
        pass_unanswered(context);
        context.count_input(rows.batch.rows());
        if (!rows.faults.empty()) {
            // The input is what fails, so its reply is passed on whole or not at all.
            const Fault& first = rows.faults.front();
            reject_all(input, Error(fmt::format("{} in the reply: {}", first.field, first.message)), context);
            return;
        }
        Batch output = plan_.pass_input ? input.take(RowList(rows.batch.rows(), 0)) : Batch(rows.batch.rows());
        output.add(rows.batch);
        context.emit(output);
    }
}

void RowCalls::deliver_paired(const Batch& input, Page& page, Context& context) {
    std::optional<wsdl::Rows> whole = or_reject(input, context, [&] {
        std::vector<Batch> parts;
        Faults faults;
        std::size_t count = 0;
        while (std::optional<wsdl::Rows> rows = reader_->next(page)) {
            for (Fault& fault : rows->faults) {
                faults.emplace_back(std::move(fault)).row += count;
            }
            count += parts.emplace_back(std::move(rows->batch)).rows();
        }
        if (count != input.rows()) {
            throw Error(
                fmt::format("the reply has {} rows for a group of {}, so they cannot be paired", count, input.rows()));
        }
        return wsdl::Rows{Batch::concatenated(parts), std::move(faults)};
    });
    if (whole) {
        reply_schema(context);
        context.count_input(input.rows());
        Batch output = input;
        output.add(whole->batch);
        context.emit(output, input, std::move(whole->faults));
    }
}

/// An empty list is no rows, but a lookup that finds no record does not take the row with it.
bool RowCalls::keeps_unanswered() const {
    return plan_.pass_input && (plan_.keep_unanswered || (plan_.keep_without_record && !reader_->gives_list()));
}

void RowCalls::pass_unanswered(Context& context) {
    if (unanswered_.empty() || (!reply_schema_ && unanswered_.size() < most_unanswered_waiting)) {
        return;
    }
    Batch output = Batch::concatenated(std::exchange(unanswered_, {}));
    for (const Field& field : reply_schema(context)) {
        output.add(Column::nulls(field.type, output.rows()));
    }
    context.emit(output);
}

const Schema& RowCalls::reply_schema(Context& context) {
    if (!reply_schema_) {
        Schema output = plan_.pass_input ? input_ : Schema();
        for (Field field : reply_schema_.emplace(reader_->schema())) {
            field.nullable = field.nullable || keeps_unanswered();
            output.add(std::move(field));
        }
        context.announce_output(std::move(output));
    }
    return *reply_schema_;
}

} // namespace lather

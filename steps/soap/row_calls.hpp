#pragma once

#include "engine/step/step.hpp"
#include "gateway/call/reply_reader.hpp"
#include "gateway/soap/ordered_calls.hpp"

namespace lather {

/// An argument that takes a field's value. A path with [] gets an item for each row of a group.
struct FieldArgument {
    wsdl::Path path;
    std::size_t column = 0;

    bool is_listed() const;
};

/// How rows become calls, and replies rows.
struct RowCallPlan {
    CallOptions call;
    std::vector<FieldArgument> arguments;
    std::size_t group_size = 1;
    bool pass_input = true;           ///< in a group, the reply's rows pair with the input's by position
    bool keep_unanswered = false;     ///< whether a reply with no rows still passes its input on
    bool keep_without_record = false; ///< likewise, but only where the result is no list
    bool trim_text = false;
};

/// Calls a service for each row or group of rows, with several calls in flight and the order kept.
class RowCalls : public Step {
public:
    RowCalls(RowCallPlan plan, Binding& binding);

    void start(Context& context) override;
    void run(Context& context) final;

protected:
    RowCallPlan plan_;
    std::optional<SoapService> service_;

private:
    bool joins_group(const Batch& batch, std::size_t row) const;
    Invocation invocation_for(const Batch& group, const Context& context) const;
    void call_for_group(Context& context);
    void deliver_oldest(Context& context);
    void deliver(const Batch& input, Page& page, Context& context);
    void deliver_paired(const Batch& input, Page& page, Context& context);
    bool keeps_unanswered() const;
    void pass_unanswered(Context& context);
    const Schema& reply_schema(Context& context);
    void reject_all(const Batch& input, const Error& error, Context& context) const;
    /// Runs `work`. If that throws an Error, it fails the rows of `input` and gives nothing.
    template <class Work>
    auto or_reject(const Batch& input, Context& context, Work work) const -> std::optional<decltype(work())>;

    Schema input_;
    bool has_input_;
    bool has_error_hop_;
    std::size_t rows_done_ = 0;
    std::optional<Schema> reply_schema_; ///< once the output's layout is known to the run
    std::optional<ReplyReader> reader_;
    std::vector<Batch> group_;      ///< single rows
    std::vector<Batch> unanswered_; ///< waiting for the first reply with rows to tell the layout
    std::deque<Batch> inputs_;      ///< of the calls in flight
    OrderedCalls<Page> calls_;
};

} // namespace lather

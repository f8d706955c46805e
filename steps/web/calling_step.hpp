#pragma once

#include "engine/data/converter.hpp"
#include "engine/step/step.hpp"
#include "gateway/http/client.hpp"

namespace lather {

/// The shape of a step that makes one HTTP call for each row, and appends fields made from the answer.
class CallingStep : public BatchStep {
public:
    void start(Context& context) override;
    void process(const Batch& batch, Context& context) final;

protected:
    /// Which of the fields given to use() to read.
    using Slot = std::size_t;

    /// One row's fields as text. A null is empty.
    class Row {
    public:
        Row(const Batch& texts, std::size_t row) : texts_(texts), row_(row) {}
        std::string_view operator[](Slot slot) const { return texts_[slot].texts()[row_]; }

    private:
        const Batch& texts_;
        std::size_t row_;
    };

    CallingStep(Binding& binding, HttpSettings settings);

    Slot use(std::string_view field);
    void add_output(const std::string& name, Type type);

    /// An Error from either fails the row. A row with no request has a null call.
    virtual std::optional<HttpRequest> request(const Row& row) const = 0;
    virtual void append_answer(HttpCall* call, BatchBuilder& output) const = 0;

private:
    Binding& binding_; ///< only for constructors
    HttpSettings settings_;
    Schema appended_;
    std::vector<std::pair<std::size_t, Converter>> used_;
    std::optional<HttpClient> client_;
};

/// Kettle's milliseconds as seconds. Kettle waits for ever where they are not above 0, and Lather for `otherwise`.
double timeout_from(std::int64_t milliseconds, double otherwise);

} // namespace lather

#include "steps/database/database_sequence.hpp"

#include "steps/database/key_source.hpp"
#include "steps/database/link.hpp"

namespace lather {
namespace {

class SequenceReader final : public Linked<BatchStep> {
public:
    SequenceReader(const DatabaseSequence& options, Field field, Binding& binding)
        : Linked(options.connection, binding), options_(options) {
        if (options.name.empty()) {
            throw Error("no sequence is named");
        }
        binding.declare_writes();
        Schema output = binding.input();
        output.add(std::move(field));
        binding.set_output(std::move(output));
    }

    void process(const Batch& batch, Context& context) override {
        Batch output = batch;
        output.add(
            Column(Type::Integer, sequence_values(*link().turn(), options_.schema, options_.name, batch.rows())));
        context.emit(output);
    }

private:
    const DatabaseSequence& options_;
};

} // namespace

void DatabaseSequence::describe(Spec& spec) {
    spec.flag("use_database", used, "Takes the values from a database's sequence.");
    describe_connection(spec, connection);
    spec.expanded("schema", schema, "The sequence's schema.");
    spec.expanded("seqname", name, "The sequence.");
}

std::unique_ptr<Step> DatabaseSequence::bind(Field field, Binding& binding) const {
    return std::make_unique<SequenceReader>(*this, std::move(field), binding);
}

} // namespace lather

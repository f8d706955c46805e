#include "engine/base/log.hpp"
#include "engine/data/fault_order.hpp"
#include "engine/data/spill.hpp"
#include "engine/step/run_facts.hpp"
#include "engine/step/step.hpp"
#include "gateway/metadata/write.hpp"
#include "steps/metadata/exact_conversion.hpp"
#include "steps/metadata/query_options.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lather {
namespace {

using metadata::WriteMode;

struct Options {
    struct Mapping {
        std::string field;
        std::string column;
    };

    metadata::Settings service;
    std::string id;
    WriteMode mode = WriteMode::Insert;
    std::string keys;
    std::vector<Mapping> fields;
    std::int64_t commit_size = 0;

    void describe(Spec& spec) {
        service.describe(spec);
        spec.location("id", id, "The table or model to write to: its id or its code.");
        spec.choice("mode", mode,
                    {{"insert", WriteMode::Insert}, {"upsert", WriteMode::Upsert}, {"replace", WriteMode::Replace}},
                    "Upsert updates the rows whose key is there already. Replace first deletes every row.");
        spec.location("keys", keys, "For upsert: the key's columns, with commas between. Empty for the primary key.");
        spec.list("fields/field", fields, "What to write. Empty writes every incoming field.", [&](Mapping& mapping) {
            spec.field("name", mapping.field, "The incoming field.");
            spec.expanded("column", mapping.column, "The target's field, if its name differs.");
        });
        spec.integer("commit_size", commit_size, "Commits after this many rows. 0 is all or nothing.");
        service.connection.describe(spec);
    }
};

class MetadataOutput final : public BatchStep {
public:
    MetadataOutput(const Options& options, Binding& binding)
        : options_(options), input_(binding.input()),
          staged_(binding.memory()), plan_{.id = options.id,
                                           .mode = options.mode,
                                           .keys = metadata::parse_names(options.keys)} {
        validate_service(options.service, options.id, binding);
        if (!binding.has_input()) {
            throw Error("no hop leads to this step, so it has no rows to write");
        }
        if (binding.identity().copies > 1) {
            throw Error("one write cannot be shared among copies of the step: raise `parallel` instead");
        }
        if (!plan_.keys.empty() && options.mode != WriteMode::Upsert) {
            throw Error("keys are given, but the mode is not upsert");
        }
        for (const Options::Mapping& mapping : options.fields) {
            sources_.push_back(input_.index_of(mapping.field));
            targets_.push_back(mapping.column.empty() ? mapping.field : mapping.column);
        }
        for (std::size_t index = 0; options.fields.empty() && index < input_.size(); ++index) {
            sources_.push_back(index);
            targets_.push_back(input_[index].name);
        }
        plan_.skip_bad_rows = binding.has_error_hop();
        commit_size_ = binding.run_facts().transactional ? 0 : std::max<std::int64_t>(options.commit_size, 0);
        binding.declare_writes();
    }

    void start(Context& context) override {
        client_.emplace(options_.service, context.cancellation(), context.log());
        const metadata::MetaFields fields = client_->fields(options_.id);
        const Schema target = metadata::schema_of(fields);
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            const ColumnInfo& column =
                fields[within(options_.id, [&] { return target.index_of(targets_[index]); })].column;
            conversions_.emplace_back(input_[sources_[index]], column, context.conventions());
            plan_.columns.push_back(column);
        }
        write_.emplace(*client_, plan_, context.conventions().zone);
    }

    void process(const Batch& batch, Context& context) override {
        counting_commits([&] {
            for (std::size_t first = 0; first < batch.rows();) {
                const std::size_t room = commit_size_ > 0 ? commit_size_ - uncommitted_ : batch.rows();
                const std::size_t count = std::min(room, batch.rows() - first);
                stage(batch.slice(first, count), context);
                first += count;
                uncommitted_ += count;
                if (uncommitted_ == commit_size_) {
                    pass_on(commit_rows(context), context);
                    plan_.rows_before += std::exchange(uncommitted_, 0);
                    plan_.mode = plan_.mode == WriteMode::Replace ? WriteMode::Insert : plan_.mode;
                    write_.emplace(*client_, plan_, context.conventions().zone);
                }
            }
        });
    }

    /// An error hop ends with the step, so the rows that the database refuses must be known before the commit.
    void finish(Context& context) override {
        counting_commits([&] { plan_.skip_bad_rows ? pass_on(write_->check(), context) : write_->flush(); });
    }

    void commit(Context& context) override {
        counting_commits([&] { commit_rows(context); });
    }

private:
    template <class Work> void counting_commits(Work work) {
        try {
            work();
        } catch (Error& error) {
            if (committed_ > 0) {
                error.add_context(fmt::format("after committing {} rows", committed_));
            }
            throw;
        }
    }

    void stage(const Batch& batch, Context& context) {
        Faults faults;
        Batch values(batch.rows());
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            values.add(conversions_[index](context.nulls_of(batch[sources_[index]]), faults));
        }
        // A value that did not convert has become a null, which is no second fault.
        keep_first_of_each_row(faults);
        const std::vector<Flag> good = sound_rows(batch.rows(), faults);
        if (plan_.skip_bad_rows) {
            staged_.push(batch.filter(good));
            context.reject(batch, std::move(faults));
        } else {
            context.emit(batch, batch, std::move(faults));
        }
        write_->add(values.filter(good));
    }

    Faults commit_rows(Context& context) {
        write_->flush();
        try {
            Faults refused = write_->commit();
            context.count_output(write_->rows() - refused.size());
            committed_ += write_->rows() - refused.size();
            return refused;
        } catch (const Cancelled&) {
            context.log().warning("stopped while committing: the service stored all of the rows or none");
            throw;
        }
    }

    void pass_on(const Faults& refused, Context& context) {
        auto next = refused.begin();
        for (std::size_t first = 0; !staged_.empty();) {
            const Batch batch = staged_.pop();
            Faults faults;
            for (; next != refused.end() && next->row < first + batch.rows(); ++next) {
                faults.push_back({next->row - first, next->field, next->message});
            }
            context.emit(batch, batch, std::move(faults));
            first += batch.rows();
        }
    }

    const Options& options_;
    Schema input_;
    std::vector<std::size_t> sources_;
    std::vector<std::string> targets_;
    std::vector<ExactConversion> conversions_;
    BatchStore staged_; ///< with an error hop: the rows that wait for the database's verdict
    metadata::WritePlan plan_;
    std::optional<metadata::Client> client_;
    std::optional<metadata::Write> write_;
    std::size_t commit_size_ = 0;
    std::size_t uncommitted_ = 0;
    std::size_t committed_ = 0;
};

} // namespace

StepType metadata_output_type() {
    return step_type<MetadataOutput, Options>({
        .id = "MetadataOutput",
        .title = "Metadata output",
        .summary = "Inserts, upserts or replaces the rows of a table through a metadata service.",
        .notes =
            "Fields go to the target's fields of the same name. Each value's type, length, digits and nullability "
            "are checked before it is sent, and nothing is rounded or cut.\n\n"
            "The write is all or nothing: it is committed once every step of the run has succeeded. A batch or "
            "a commit that is retried is never applied twice.\n\n"
            "With an error hop, bad rows go there. To find those that only the database refuses, such as a duplicate "
            "key, the service tries the write and rolls it back when the step's input ends.",
        .error_code = "METADATA_OUTPUT",
    });
}

} // namespace lather

#include "engine/base/text.hpp"
#include "engine/data/memory.hpp"
#include "engine/step/step.hpp"
#include "engine/value/conventions.hpp"
#include "engine/value/iso.hpp"
#include "gateway/cells/cells.hpp"
#include "steps/metadata/query_options.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <unordered_map>
#include <unordered_set>

namespace lather {
namespace {

struct Options : QueryOptions {
    bool outer = false;
    std::int64_t cache_size = 100'000;

    void describe(Spec& spec) {
        describe_query(spec, true);
        spec.choice("join", outer, {{"inner", false}, {"outer", true}},
                    "Whether a row that finds nothing is dropped, or kept with nulls.");
        spec.integer("cache_size", cache_size, "How many results are remembered. 0 asks the service for every row.");
        service.connection.describe(spec);
    }
};

/// Whole results by the values that were asked for. The oldest go first.
class ResultCache {
public:
    ResultCache(std::int64_t most, MemoryBudget& budget) : most_(std::max<std::int64_t>(most, 0)), memory_(budget) {}

    bool enabled() const { return most_ > 0; }

    const Batch* find(const std::string& key) const {
        const auto found = results_.find(key);
        return found == results_.end() ? nullptr : &found->second;
    }

    void add(const std::string& key, const Batch& rows) {
        Batch kept = rows.compacted();
        while (results_.size() >= most_ || !memory_.try_grow(bytes_of(key, kept))) {
            if (results_.empty()) {
                return;
            }
            const auto oldest = results_.find(order_.front());
            memory_.resize(memory_.size() - bytes_of(oldest->first, oldest->second));
            results_.erase(oldest);
            order_.pop_front();
        }
        results_.emplace(key, std::move(kept));
        order_.push_back(key);
    }

private:
    static std::size_t bytes_of(const std::string& key, const Batch& rows) {
        constexpr std::size_t upkeep_of_a_column = 256;
        return 2 * key.size() + rows.bytes() + rows.width() * upkeep_of_a_column;
    }

    std::size_t most_;
    Reservation memory_;
    std::unordered_map<std::string, Batch> results_;
    std::deque<std::string> order_;
};

class MetadataQuery final : public Step {
public:
    MetadataQuery(const Options& options, Binding& binding)
        : options_(options), input_(binding.input()), has_error_hop_(binding.has_error_hop()),
          cache_(options.cache_size, binding.memory()) {
        options.validate(binding);
        probe_ = options.query(binding, [&](const std::string& field, const std::string& column) {
            slots_.push_back({input_.index_of(field), column});
            return std::nullopt;
        });
        probe_.limit = 0;
        binding.defer_output();
    }

    void start(Context& context) override { client_.emplace(options_.service, context.cancellation(), context.log()); }

    /// A query for no rows gives the layout, and shows a mistyped name even if no row ever comes.
    std::optional<Schema> discover(Context& context) override {
        SoapCall opened = metadata::open_query(*client_, probe_, 1);
        appended_ = metadata::Result(*client_, opened, context.conventions().zone).schema();
        find_zoned_slots();
        Schema output = input_;
        for (Field field : appended_) {
            field.key = false;
            field.nullable = field.nullable || options_.outer;
            output.add(std::move(field));
        }
        return output;
    }

    void run(Context& context) override {
        found_.emplace(appended_);
        while (const std::optional<Batch> batch = gather(context)) {
            process(*batch, context);
            rows_done_ += batch->rows();
        }
    }

private:
    using Values = std::vector<std::optional<std::string>>;
    using Opened = std::unique_ptr<metadata::Result>;

    /// A place in the query that takes an incoming field's value.
    struct Slot {
        std::size_t index;
        std::string column;
        bool zoned = false;
    };

    /// A row that has been looked at, ahead of its turn.
    struct Lookup {
        std::string key;
        bool called = false;
    };

    void find_zoned_slots() {
        const auto temporal = [&](const Slot& slot) { return is_temporal(input_[slot.index].type); };
        if (std::ranges::none_of(slots_, temporal)) {
            return;
        }
        for (const metadata::MetaFields& fields : {client_->fields(options_.id), client_->parameters(options_.id)}) {
            for (const metadata::MetaField& field : fields) {
                for (Slot& slot : slots_) {
                    slot.zoned |=
                        temporal(slot) && carries_zone(field.column.type) && same_name(field.code, slot.column);
                }
            }
        }
    }

    /// Enough rows to keep calls in flight, however small the batches are, but never waiting for more.
    static std::optional<Batch> gather(Context& context) {
        constexpr std::size_t enough = 100;
        std::vector<Batch> parts;
        for (std::size_t rows = 0; rows < enough && (rows == 0 || context.input_ready());) {
            std::optional<Batch> part = context.read();
            if (!part) {
                break;
            }
            rows += part->rows();
            parts.push_back(std::move(*part));
        }
        return parts.empty() ? std::nullopt : std::optional(Batch::concatenated(parts));
    }

    void process(const Batch& batch, Context& context) {
        Batch sources(batch.rows());
        for (const Slot& slot : slots_) {
            sources.add(context.nulls_of(batch[slot.index]));
        }
        OrderedCalls<Opened> calls;
        std::vector<Lookup> lookups;
        std::unordered_set<std::string> asked;
        for (std::size_t row = 0; row < batch.rows(); ++row) {
            while (lookups.size() < batch.rows() && calls.size() < client_->parallel()) {
                const Values values = values_at(sources, lookups.size(), context);
                Lookup& lookup = lookups.emplace_back(Lookup{key_of(values)});
                lookup.called = !cache_.enabled() || (!cache_.find(lookup.key) && asked.insert(lookup.key).second);
                if (lookup.called) {
                    calls.add(ask(values, context),
                              [this, zone = context.conventions().zone](SoapCall& call) { return open(call, zone); });
                }
            }
            try {
                answer(batch, sources, row, lookups[row], calls, context);
            } catch (const metadata::Refusal& refusal) {
                if (refusal.code != "BAD_REQUEST") {
                    throw;
                }
                flush(batch, context);
                // The engine cannot number the rows of a gathered batch.
                if (!has_error_hop_) {
                    throw Error(fmt::format("row {}: {}", rows_done_ + row + 1, refusal.what()));
                }
                context.reject(batch, {{.row = row, .message = refusal.what()}});
            }
        }
        flush(batch, context);
    }

    void answer(const Batch& batch, const Batch& sources, std::size_t row, const Lookup& lookup,
                OrderedCalls<Opened>& calls, Context& context) {
        std::size_t matches = 0;
        if (const Batch* cached = lookup.called ? nullptr : cache_.find(lookup.key)) {
            matches = append(batch, row, *cached, context);
        } else {
            // An earlier row's result may have been too large to keep, or have been pushed out since.
            const auto ask_now = [&] {
                SoapCall call = ask(values_at(sources, row, context), context);
                return open(call, context.conventions().zone);
            };
            const Opened result = lookup.called ? calls.next() : ask_now();
            for (bool first = true; !result->ended(); first = false) {
                const Batch page = result->next();
                context.count_input(page.rows());
                matches += append(batch, row, page, context);
                if (first && result->ended() && !cache_.find(lookup.key)) {
                    cache_.add(lookup.key, page);
                }
            }
        }
        if (matches == 0 && options_.outer) {
            for (std::size_t index = 0; index < appended_.size(); ++index) {
                (*found_)[index].append_null();
            }
            end_row(batch, row, context);
        }
    }

    Values values_at(const Batch& sources, std::size_t row, const Context& context) const {
        Values values(slots_.size());
        for (std::size_t index = 0; index < slots_.size(); ++index) {
            const Column& column = sources[index];
            if (column.is_null(row)) {
                continue;
            }
            values[index] = slots_[index].zoned
                                ? iso::to_text(column.at(row), Type::Timestamp, Zone()) + "Z"
                                : iso::to_text(column.at(row), column.type(), context.conventions().zone);
        }
        return values;
    }

    static std::string key_of(const Values& values) {
        std::string key;
        for (const std::optional<std::string>& value : values) {
            key += value ? std::to_string(value->size()) + ':' + *value : "-";
        }
        return key;
    }

    SoapCall ask(const Values& values, const Context& context) {
        auto next = values.begin();
        const auto fill = [&](const std::string& /*field*/, const std::string& /*column*/) { return *next++; };
        return metadata::open_query(*client_, options_.query(context, fill), options_.page_size);
    }

    Opened open(SoapCall& call, const Zone& zone) {
        auto result = std::make_unique<metadata::Result>(*client_, call, zone);
        if (result->schema().names() != appended_.names() || !result->schema().layout_difference(appended_).empty()) {
            throw Error("the fields of " + in_quotes(options_.id) + " changed on the service during the run");
        }
        return result;
    }

    std::size_t append(const Batch& batch, std::size_t row, const Batch& matches, Context& context) {
        for (std::size_t match = 0; match < matches.rows(); ++match) {
            found_->append_from(matches, match);
            end_row(batch, row, context);
        }
        return matches.rows();
    }

    void end_row(const Batch& batch, std::size_t row, Context& context) {
        found_->end_row();
        askers_.push_back(static_cast<RowIndex>(row));
        if (askers_.size() >= context.batch_rows()) {
            flush(batch, context);
        }
    }

    void flush(const Batch& batch, Context& context) {
        Batch output = batch.take(askers_);
        output.add(found_->finish());
        askers_.clear();
        context.emit(output);
    }

    const Options& options_;
    Schema input_;
    bool has_error_hop_;
    std::size_t rows_done_ = 0;
    Schema appended_;
    std::vector<Slot> slots_;
    metadata::Query probe_;
    std::optional<metadata::Client> client_;
    ResultCache cache_;
    std::optional<BatchBuilder> found_;
    RowList askers_; ///< the incoming row of each row in found_
};

} // namespace

StepType metadata_query_type() {
    return step_type<MetadataQuery, Options>({
        .id = "MetadataQuery",
        .title = "Metadata query",
        .summary = "Queries a semantic model or a table for each incoming row, and appends what it finds.",
        .notes = "In `where`, `:NAME` or `:\"Long name\"` is the value of an incoming field: `DEPARTMENT = :dept`. As "
                 "in SQL, a null matches nothing. Each match gives one row, and the order of the rows is kept.\n\n"
                 "Results that fit one page are cached for the run, and several calls are in flight at once. A value "
                 "that the service refuses fails its row.",
        .error_code = "METADATA_QUERY",
    });
}

} // namespace lather

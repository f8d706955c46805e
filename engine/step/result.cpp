#include "engine/step/result.hpp"

#include "engine/data/converter.hpp"
#include "engine/data/spill.hpp"
#include "engine/io/paths.hpp"
#include "engine/step/context.hpp"
#include "engine/step/run_facts.hpp"
#include "engine/step/shared_result.hpp"
#include "engine/value/calendar.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace lather {

std::string_view result_file_code(ResultFile::Kind kind) {
    constexpr std::array<std::string_view, 5> codes = {"GENERAL", "LOG", "ERRORLINE", "ERROR", "WARNING"};
    return codes.at(static_cast<std::size_t>(kind));
}

struct ResultFiles::Additions {
    std::mutex mutex;
    std::vector<ResultFile> files;
    std::size_t tidy_at = 0; ///< the length at which files that were added again are weeded out
};

void ResultFiles::add(ResultFile file) {
    if (additions_) {
        const std::lock_guard lock(additions_->mutex);
        if (length_ == additions_->files.size() && length_ < additions_->tidy_at) {
            additions_->files.push_back(std::move(file));
            ++length_;
            distinct_.reset();
            return;
        }
    }
    constexpr std::size_t least_room = 64;
    auto own = std::make_shared<Additions>();
    std::ranges::copy(all(), std::back_inserter(own->files));
    own->files.push_back(std::move(file));
    length_ = own->files.size();
    own->tidy_at = 2 * length_ + least_room;
    additions_ = std::move(own);
    distinct_.reset();
}

void ResultFiles::add(const ResultFiles& others) {
    if (!additions_ || additions_ == others.additions_) {
        additions_ = others.additions_;
        length_ = std::max(length_, others.length_);
        distinct_.reset();
        return;
    }
    for (const ResultFile& file : others.all()) {
        add(file);
    }
}

void ResultFiles::remove_if(const std::function<bool(const ResultFile&)>& unwanted) {
    ResultFiles kept;
    for (const ResultFile& file : all()) {
        if (!unwanted(file)) {
            kept.add(file);
        }
    }
    *this = std::move(kept);
}

std::span<const ResultFile> ResultFiles::all() const {
    if (!additions_) {
        return {};
    }
    const std::lock_guard lock(additions_->mutex);
    if (!distinct_) {
        std::vector<ResultFile> files;
        std::unordered_map<std::string_view, std::size_t> places;
        for (const ResultFile& file : std::span(additions_->files).first(length_)) {
            const auto [place, is_new] = places.try_emplace(file.path, files.size());
            (is_new ? files.emplace_back() : files[place->second]) = file;
        }
        distinct_ = std::make_shared<const std::vector<ResultFile>>(std::move(files));
    }
    return *distinct_;
}

std::optional<std::vector<ResultFile>> ResultFiles::added_to(const ResultFiles& earlier) const {
    if (!additions_ || additions_ != earlier.additions_ || length_ < earlier.length_) {
        return std::nullopt;
    }
    const std::lock_guard lock(additions_->mutex);
    const auto added = std::span(additions_->files).subspan(earlier.length_, length_ - earlier.length_);
    return std::vector(added.begin(), added.end());
}

struct ResultRows::Part {
    Schema schema;
    Batch held;
    std::shared_ptr<const BatchStore> store; ///< which has the batch instead
    std::size_t index = 0;
};

void ResultRows::add(Schema schema, Batch rows) {
    if (!rows.empty()) {
        size_ += rows.rows();
        parts_.push_back(std::make_shared<Part>(Part{std::move(schema), std::move(rows)}));
    }
}

void ResultRows::add(Schema schema, const std::shared_ptr<BatchStore>& store, Batch rows) {
    if (!rows.empty()) {
        size_ += rows.rows();
        parts_.push_back(std::make_shared<Part>(Part{std::move(schema), Batch(), store, store->size()}));
        store->push(std::move(rows));
    }
}

void ResultRows::add(const ResultRows& others) {
    size_ += others.size_;
    parts_.insert(parts_.end(), others.parts_.begin(), others.parts_.end());
}

const Schema& ResultRows::schema() const {
    static const Schema none;
    return parts_.empty() ? none : parts_.front()->schema;
}

bool ResultRows::all_of(const std::function<bool(const Schema&, const Batch&)>& visit) const {
    return std::ranges::all_of(parts_, [&](const auto& part) {
        return visit(part->schema, part->store ? part->store->at(part->index) : part->held);
    });
}

void ResultRows::for_each_batch(const Visit& visit) const {
    all_of([&](const Schema& schema, const Batch& batch) {
        visit(schema, batch);
        return true;
    });
}

void ResultRows::for_each_row(const Visit& visit) const {
    for_each_batch([&](const Schema& schema, const Batch& batch) {
        for (std::size_t row = 0; row < batch.rows(); ++row) {
            visit(schema, batch.slice(row, 1));
        }
    });
}

void Result::add(const Result& other) {
    for (const auto member : {&Counters::input, &Counters::output, &Counters::updated, &Counters::read,
                              &Counters::written, &Counters::rejected, &Counters::errors}) {
        counters.*member += other.counters.*member;
    }
    deleted += other.deleted;
    files_retrieved += other.files_retrieved;
    stopped = stopped || other.stopped;
    files.add(other.files);
}

std::vector<std::string> row_strings(const Schema& schema, const Batch& row, const Conventions& conventions) {
    std::vector<std::string> texts;
    texts.reserve(schema.size());
    for (std::size_t index = 0; index < schema.size(); ++index) {
        texts.emplace_back(Converter::formatter(schema[index], conventions)(row[index]).texts().front());
    }
    return texts;
}

ResultFile result_file(const Environment& adder, const std::string& path, std::string comment, ResultFile::Kind kind) {
    return {absolute_path(path), kind, adder.run_facts().name, adder.identity().name, std::move(comment),
            current_instant()};
}

void add_result_file(Context& context, const std::string& path, std::string comment, ResultFile::Kind kind) {
    context.shared<SharedResult>().add(result_file(context, path, std::move(comment), kind));
}

} // namespace lather

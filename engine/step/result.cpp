#include "engine/step/result.hpp"

#include "engine/data/converter.hpp"
#include "engine/data/spill.hpp"
#include "engine/io/file_name.hpp"
#include "engine/step/context.hpp"
#include "engine/step/run_facts.hpp"
#include "engine/step/shared_result.hpp"
#include "engine/value/calendar.hpp"

#include <array>
#include <filesystem>
#include <unordered_map>

namespace lather {

std::string_view result_file_code(ResultFile::Kind kind) {
    constexpr std::array<std::string_view, 5> codes = {"GENERAL", "LOG", "ERRORLINE", "ERROR", "WARNING"};
    return codes.at(static_cast<std::size_t>(kind));
}

struct ResultFiles::Table {
    std::vector<ResultFile> files;
    std::unordered_map<std::string, std::size_t> places;
};

ResultFiles::Table& ResultFiles::own_table() {
    if (table_.use_count() != 1) {
        table_ = table_ ? std::make_shared<Table>(*table_) : std::make_shared<Table>();
    }
    return *table_;
}

void ResultFiles::add(ResultFile file) {
    Table& table = own_table();
    const auto [place, is_new] = table.places.try_emplace(file.path, table.files.size());
    (is_new ? table.files.emplace_back() : table.files[place->second]) = std::move(file);
}

void ResultFiles::add(const ResultFiles& others) {
    if (!table_ || table_ == others.table_) {
        table_ = others.table_;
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
    return table_ ? table_->files : std::span<const ResultFile>();
}

struct ResultRows::Part {
    Schema schema;
    Batch few;
    std::shared_ptr<const BatchStore> many;
};

void ResultRows::add(Schema schema, Batch rows) {
    if (!rows.empty()) {
        size_ += rows.rows();
        parts_.push_back(std::make_shared<Part>(Part{std::move(schema), std::move(rows)}));
    }
}

void ResultRows::add(Schema schema, std::shared_ptr<const BatchStore> store, std::size_t rows) {
    if (rows > 0) {
        size_ += rows;
        parts_.push_back(std::make_shared<Part>(Part{std::move(schema), Batch(), std::move(store)}));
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
    for (const auto& part : parts_) {
        for (std::size_t index = 0; index < (part->many ? part->many->size() : 1); ++index) {
            if (!visit(part->schema, part->many ? part->many->at(index) : part->few)) {
                return false;
            }
        }
    }
    return true;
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
    return {std::filesystem::absolute(local_path(path)).lexically_normal(),
            kind,
            adder.run_facts().name,
            adder.identity().name,
            std::move(comment),
            current_instant()};
}

void add_result_file(Context& context, const std::string& path, std::string comment, ResultFile::Kind kind) {
    context.shared<SharedResult>().change(
        [&](Result& result) { result.files.add(result_file(context, path, std::move(comment), kind)); });
}

} // namespace lather

#include "gateway/metadata/write.hpp"

#include "engine/data/fault_order.hpp"
#include "gateway/cells/cells.hpp"
#include "gateway/metadata/wire.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <fmt/core.h>

namespace lather::metadata {
namespace {

/// Far below the service's limits on a request's bytes and elements, even with the last row's overshoot.
constexpr std::size_t batch_bytes = 1 << 20;

std::string to_xml(const WritePlan& plan) {
    constexpr std::array modes{"INSERT", "UPSERT", "REPLACE"};
    std::string xml = element("m:id", plan.id) + element("m:mode", modes.at(static_cast<std::size_t>(plan.mode)));
    for (const ColumnInfo& column : plan.columns) {
        xml += element("m:column", column.name);
    }
    for (const std::string& key : plan.keys) {
        xml += element("m:key", key);
    }
    return xml + element("m:skipBadRows", plan.skip_bad_rows ? "true" : "false");
}

/// The service places a bad row by its batch, which means nothing to a user.
std::string with_row_number(std::string message, const std::vector<std::size_t>& batch_starts,
                            std::size_t rows_before) {
    for (std::size_t batch = 0; batch < batch_starts.size(); ++batch) {
        const std::string place = fmt::format(": batch {}, row ", batch);
        if (const std::size_t start = message.find(place); start != std::string::npos) {
            std::size_t row = 0;
            const char* const end = std::from_chars(&message[start + place.size()], &message[message.size()], row).ptr;
            return message.replace(start, end - &message[start],
                                   fmt::format(": row {}", rows_before + batch_starts[batch] + row + 1));
        }
    }
    return message;
}

} // namespace

Write::Write(Client& client, const WritePlan& plan, Zone zone)
    : client_(client), zone_(std::move(zone)), rows_before_(plan.rows_before),
      id_element_(element("m:writeId", xml::text_of(Response(client, "beginWrite", to_xml(plan)).result()))) {
    for (const ColumnInfo& column : plan.columns) {
        types_.push_back(column.type);
    }
    // Batch 0 stays empty, so that sending it again keeps the write alive and can change nothing.
    send_batch();
    keep_alive_.emplace(client, "writeBatch", id_element_ + element("m:batch", 0));
}

Write::~Write() {
    keep_alive_.reset();
    in_flight_.clear();
    if (!id_element_.empty()) {
        client_.notify("abortWrite", id_element_);
    }
}

void Write::add(const Batch& rows) {
    constexpr std::size_t usual_step = 256;
    std::size_t step = usual_step;
    for (std::size_t first = 0; first < rows.rows();) {
        const std::size_t count = std::min(step, rows.rows() - first);
        const std::size_t size_before = unsent_.size();
        append_rows(unsent_, rows.slice(first, count), types_, zone_);
        if (count > 1 && unsent_.size() - size_before > batch_bytes) {
            unsent_.resize(size_before);
            step = 1; // Such large rows go one by one.
            continue;
        }
        first += count;
        rows_ += count;
        if (unsent_.size() >= batch_bytes) {
            send_batch();
        }
    }
}

void Write::send_batch() {
    if (in_flight_.size() == client_.parallel()) {
        await_oldest();
    }
    const auto number = static_cast<std::int64_t>(batch_starts_.size() - 1);
    in_flight_.push_back(client_.start("writeBatch", id_element_ + element("m:batch", number) + unsent_));
    unsent_.clear();
    batch_starts_.push_back(rows_);
}

void Write::await_oldest() {
    const Response staged(in_flight_.front(), "writeBatch");
    in_flight_.pop_front();
}

void Write::flush() {
    if (!unsent_.empty()) {
        send_batch();
    }
    while (!in_flight_.empty()) {
        await_oldest();
    }
}

Faults Write::check() {
    flush();
    return skipped_rows(conclude("checkWrite"));
}

Faults Write::commit() {
    constexpr std::string_view doubt = "the service did not confirm the commit, so it stored all of the rows or none";
    flush();
    keep_alive_.reset();
    try {
        const Response response = conclude("commitWrite");
        id_element_.clear();
        return skipped_rows(response);
    } catch (HttpError& error) {
        error.add_context(doubt);
        throw;
    } catch (Refusal& refusal) {
        // A service that restarted has forgotten whether it committed.
        if (refusal.code == "EXPIRED") {
            refusal.add_context(doubt);
        }
        throw;
    }
}

Response Write::conclude(std::string_view operation) {
    try {
        return {client_, operation, id_element_ + element("m:batches", std::ssize(batch_starts_) - 1)};
    } catch (const Refusal& refusal) {
        throw Refusal(with_row_number(refusal.what(), batch_starts_, rows_before_), refusal.code);
    }
}

Faults Write::skipped_rows(const Response& response) const {
    const std::size_t batches = batch_starts_.size() - 1;
    Faults skipped;
    for (const xml::Element bad : children(response.result(), "badRow")) {
        const auto batch = static_cast<std::size_t>(integer_at(bad, "batch"));
        const auto row = static_cast<std::size_t>(integer_at(bad, "row"));
        if (batch >= batches || row >= batch_starts_[batch + 1] - batch_starts_[batch]) {
            throw Error(fmt::format("the service refused row {} of batch {}, which was never sent", row, batch));
        }
        skipped.push_back({batch_starts_[batch] + row, text_at(bad, "field"), text_at(bad, "message")});
    }
    keep_first_of_each_row(skipped);
    if (const auto written = static_cast<std::size_t>(integer_at(response.result(), "written"));
        written + skipped.size() != rows_) {
        throw Error(
            fmt::format("the service took {} rows and refused {}, but {} were sent", written, skipped.size(), rows_));
    }
    return skipped;
}

} // namespace lather::metadata

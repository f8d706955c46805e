#include "engine/job/job.hpp"

#include "engine/base/text.hpp"
#include "engine/step/option_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

constexpr std::size_t most_entries = 5000;

std::optional<std::size_t> index_of(const std::vector<JobEntry>& entries, std::string_view name, int copy) {
    const auto found = std::ranges::find_if(entries, [&](const JobEntry& entry) {
        return entry.copy == copy && same_name(trimmed(entry.name), trimmed(name));
    });
    return found == entries.end() ? std::nullopt : std::optional<std::size_t>(found - entries.begin());
}

class JobReader {
public:
    JobReader(const Definition& job, std::vector<Problem>& warnings) : job_(job), warnings_(warnings) {}

    std::vector<JobEntry> read() {
        read_entries();
        read_hops();
        std::vector<JobEntry> entries = reached_from(start());
        mark_doomed(entries);
        for (const std::string kind : {"jobentry", "channel"}) {
            const Node* const table = job_.document().find(kind + "-log-table");
            if (table && !table->text_at("connection").empty() && !table->text_at("table").empty()) {
                warn(
                    *table, "",
                    fmt::format("Lather does not write the {} log table {}", kind, in_quotes(table->text_at("table"))));
            }
        }
        return entries;
    }

    bool is_on(const Node& element, std::string_view path, bool otherwise = false) const {
        read_options(element, [&](Spec& spec) { spec.flag(path, otherwise, {}); });
        return otherwise;
    }

private:
    [[noreturn]] void refuse(int line, std::string message) const {
        throw Refusal(job_.origin(), {.message = std::move(message), .line = line, .in_job = true});
    }

    void warn(const Node& element, std::string entry, std::string message) {
        warnings_.push_back({std::move(message), std::move(entry), element.line, {}, true, job_.origin(), true});
    }

    template <class Read> void read_options(const Node& element, Read read) const {
        try {
            const Variables none;
            OptionReader reader(element, none);
            read(reader);
        } catch (const OptionError& error) {
            refuse(error.line, error.what());
        }
    }

    int number_at(const Node& element, std::string_view path) const {
        int number = 0;
        read_options(element, [&](Spec& spec) { spec.integer(path, number, {}); });
        return number;
    }

    void read_entries() {
        const auto elements = job_.document().find_all("entries/entry");
        if (elements.size() > most_entries) {
            refuse(0, fmt::format("it has more than the limit of {} entries", most_entries));
        }
        for (const Node* const element : elements) {
            JobEntry entry{std::string(element->text_at("name")),
                           number_at(*element, "nr"),
                           {},
                           element,
                           is_on(*element, "parallel")};
            if (const auto original = entry.copy > 0 ? index_of(all_, entry.name, 0) : std::nullopt) {
                entry.element = all_[*original].element;
            }
            entry.type = ascii_upper(trimmed(entry.element->text_at("type")));
            if (index_of(all_, entry.name, entry.copy)) {
                warn(*element, entry.name, "an earlier entry has the same name and, as in Kettle, takes its hops");
            }
            all_.push_back(std::move(entry));
        }
    }

    void read_hops() {
        using When = JobHop::When;
        for (const Node* const element : job_.document().find_all("hops/hop")) {
            if (!is_on(*element, "enabled", true)) {
                continue;
            }
            const auto end = [&](const std::string& side) {
                return index_of(all_, element->text_at(side), number_at(*element, side + "_nr"));
            };
            const std::optional<std::size_t> source = end("from");
            // No hop is ever followed from these.
            if (!source || all_[*source].type == "ABORT") {
                continue;
            }
            JobEntry& from = all_[*source];
            const When when = is_on(*element, "unconditional")      ? When::Always
                              : is_on(*element, "evaluation", true) ? When::Success
                                                                    : When::Failure;
            if (when != When::Always && from.type == "SPECIAL") {
                warn(*element, from.name,
                     "it has no outcome, so as in Kettle only its unconditional hops are followed");
            } else if (const auto target = end("to")) {
                from.hops.push_back({*target, when});
            } else {
                broken_hops_.emplace_back(*source, element);
            }
        }
    }

    std::size_t start() const {
        const auto start = std::ranges::find_if(
            all_, [&](const JobEntry& entry) { return entry.type == "SPECIAL" && is_on(*entry.element, "start"); });
        if (start == all_.end()) {
            refuse(job_.document().line, "it has no start entry");
        }
        return start - all_.begin();
    }

    std::vector<JobEntry> reached_from(std::size_t start) const {
        std::vector<std::optional<std::size_t>> places(all_.size());
        std::vector<JobEntry> reached{all_[start]};
        places[start] = 0;
        for (std::size_t next = 0; next < reached.size(); ++next) {
            std::vector<JobHop> hops = reached[next].hops;
            for (JobHop& hop : hops) {
                std::optional<std::size_t>& place = places[hop.to];
                if (!place) {
                    place = reached.size();
                    reached.push_back(all_[hop.to]);
                }
                hop.to = *place;
            }
            reached[next].hops = std::move(hops);
        }
        for (const auto& [source, hop] : broken_hops_) {
            if (places[source]) {
                refuse(hop->line,
                       fmt::format("a hop names the entry {}, which does not exist", in_quotes(hop->text_at("to"))));
            }
        }
        return reached;
    }

    /// An entry only prepares for an Abort if success leads to one, and failure leads nowhere better.
    static void mark_doomed(std::vector<JobEntry>& entries) {
        const auto is_doomed = [&](const JobEntry& entry) {
            const auto leads_to_abort = [&](const JobHop& hop) {
                return hop.when != JobHop::When::Failure && entries[hop.to].doomed;
            };
            const auto escapes = [&](const JobHop& hop) {
                return hop.when == JobHop::When::Failure && !entries[hop.to].doomed;
            };
            return entry.type == "ABORT" ||
                   (std::ranges::any_of(entry.hops, leads_to_abort) && std::ranges::none_of(entry.hops, escapes));
        };
        for (bool changed = true; std::exchange(changed, false);) {
            for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
                if (!entry->doomed && is_doomed(*entry)) {
                    changed = entry->doomed = true;
                }
            }
        }
        // A job that can only abort still has entries that finish.
        if (entries.front().doomed) {
            for (JobEntry& entry : entries) {
                entry.doomed = entry.type == "ABORT";
            }
        }
    }

    const Definition& job_;
    std::vector<Problem>& warnings_;
    std::vector<JobEntry> all_;
    std::vector<std::pair<std::size_t, const Node*>> broken_hops_; ///< which lead nowhere, with the entry they leave
};

} // namespace

Job::Job(StoredDocument stored) : Definition(DocumentKind::Job, std::move(stored)) {
    JobReader reader(*this, warnings_);
    entries_ = reader.read();
    repeats_ = reader.is_on(*entries_.front().element, "repeat");
}

const JobEntry* Job::find(std::string_view name, int copy) const {
    const auto index = index_of(entries_, name, copy);
    return index ? &entries_[*index] : nullptr;
}

} // namespace lather

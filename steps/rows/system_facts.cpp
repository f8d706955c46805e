#include "steps/rows/system_facts.hpp"

#include "engine/base/error.hpp"
#include "engine/base/host.hpp"
#include "engine/base/text.hpp"
#include "engine/base/version.hpp"
#include "engine/data/converter.hpp"
#include "engine/data/memory.hpp"
#include "engine/flow/host.hpp"
#include "engine/flow/scope.hpp"
#include "engine/value/date_names.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <ifaddrs.h>
#include <malloc.h>
#include <net/if.h>
#include <sched.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <array>
#include <ctime>

namespace lather {
namespace {

using Facts = std::vector<SystemFact>;
using Run = const Environment&;
using SystemMemory = struct sysinfo;

auto always(Value value) {
    return [value = std::move(value)](Run /*run*/) { return value; };
}

Value text_or_null(std::string_view text) {
    return text.empty() ? Value() : Value(std::string(text));
}

/// The first day of the period that lies `distance` periods after the present one.
using PeriodStart = std::function<std::int64_t(const LocalTime& now, int distance, Run run)>;

PeriodStart months(int length) {
    return [length](const LocalTime& now, int distance, Run /*run*/) {
        return calendar_day(now.clock.year, ((now.clock.month - 1) / length + distance) * length + 1, 1);
    };
}

/// By the run's locale unless one is given.
PeriodStart weeks(std::string_view locale = {}) {
    return [locale](const LocalTime& now, int distance, Run run) {
        const WeekRule rule = DateNames::of(locale.empty() ? run.conventions().locale : locale).weeks;
        return first_week_start(now.day, {rule.first_weekday, 1}) + distance * 7;
    };
}

SystemFact boundary(std::string code, PeriodStart start, int distance, bool is_end, int days_short = 0) {
    const auto value = [=, start = std::move(start)](Run run) {
        const Zone& zone = run.conventions().zone;
        const std::int64_t day =
            start(local_time(current_instant(), zone), distance + (is_end ? 1 : 0), run) - days_short;
        return add_millis(instant_on(day, {}, zone), is_end ? -1 : 0);
    };
    return {std::move(code), Type::Date, value, true};
}

void add_periods(Facts& facts) {
    const auto add = [&](const std::string& name, const PeriodStart& start, int distance,
                         const std::string& suffix = "") {
        facts.push_back(boundary(name + " start" + suffix, start, distance, false));
        facts.push_back(boundary(name + " end" + suffix, start, distance, true));
    };
    const auto days = [](const LocalTime& now, int distance, Run /*run*/) { return now.day + distance; };
    for (const int distance : {-1, 0, 1}) {
        const std::string which = std::array{"last", "this", "next"}[distance + 1];
        add(std::array{"yesterday", "today", "tomorrow"}[distance + 1], days, distance);
        add(which + " week", weeks(), distance);
        add(which + " week", weeks("en_US"), distance, " us");
        facts.push_back(boundary(which + " week open end", weeks("en_US"), distance, true, 1));
        add(which + " month", months(1), distance);
        add(which + " quarter", months(3), distance);
        add(which + " year", months(12), distance);
    }
}

Value modified_date(Run run) {
    const Field field{
        .name = "modified_date", .type = Type::Date, .format = {.mask = "yyyy/MM/dd HH:mm:ss.SSS", .trim = Trim::Both}};
    return parse_constant(run.run_facts().document->text_at("info/modified_date"), field, run.conventions());
}

Facts run_facts() {
    using enum Type;
    Facts facts = {
        {"-", None, always({})},
        {"system date (variable)", Date, [](Run /*run*/) { return current_instant(); }, true},
        {"system date (fixed)", Date, [](Run run) { return run.run_facts().started; }},
        {"start date range", Date, [](Run run) { return run.run_facts().range_start; }},
        {"end date range", Date, [](Run run) { return run.run_facts().range_end; }},
        {"copy of step", Integer, [](Run run) { return std::int64_t{run.identity().copy}; }},
        {"transformation name", String, [](Run run) { return text_or_null(run.run_facts().name); }},
        {"transformation file name", String, [](Run run) { return text_or_null(run.run_facts().file); }},
        {"User modified", String,
         [](Run run) { return text_or_null(run.run_facts().document->text_at("info/modified_user")); }},
        {"Date modified", Date, modified_date},
        {"batch ID", Integer, [](Run run) { return run.run_facts().batch_id; }},
        {"kettle version", String, always(std::string(kettle_version))},
        {"kettle build version", String, always(std::string(kettle_version))},
        {"kettle build date", Date, always({})},
    };
    for (std::size_t index = 0; index < 10; ++index) {
        facts.push_back({fmt::format("command line argument {}", index + 1), String, [index](Run run) {
                             const std::vector<std::string>& arguments = run.run_facts().arguments;
                             return index < arguments.size() ? Value(arguments[index]) : Value();
                         }});
    }
    return facts;
}

/// The range of the root job, or null if no job has started the transformation.
auto job_range(Instant RunFacts::*end) {
    return [end](Run run) {
        Value value;
        for (const Scope* job = scope_of(run).parent_job(); job; job = job->parent_job()) {
            value = job->facts.*end;
        }
        return value;
    };
}

/// That of the outermost job that passes its id down, or else the run's own.
Value job_batch_id(Run run) {
    std::int64_t id = run.run_facts().batch_id;
    for (const Scope* job = scope_of(run).parent_job();
         job && same_name(job->facts.document->text_at("pass_batchid"), "Y"); job = job->parent_job()) {
        id = job->facts.batch_id > 0 ? job->facts.batch_id : id;
    }
    return id;
}

void add_job_facts(Facts& facts) {
    using enum Type;
    facts.insert(facts.end(), {{"job start date range", Date, job_range(&RunFacts::range_start)},
                               {"job end date range", Date, job_range(&RunFacts::range_end)},
                               {"job batch ID", Integer, job_batch_id},
                               {"previous result log text", String, always({})}});
    const auto add = [&](std::string_view name, Type type, auto of_result) {
        facts.push_back({fmt::format("previous result {}", name), type,
                         [of_result](Run run) -> Value { return of_result(scope_of(run).options.previous); }});
    };
    add("result", Boolean, [](const Result& result) { return result.succeeded; });
    add("is stopped", Boolean, [](const Result& result) { return result.stopped; });
    add("exist status", Integer, [](const Result& result) { return std::int64_t{result.exit_status}; });
    add("entry nr", Integer, [](const Result& result) { return result.entry_number; });
    add("nr rows", Integer, [](const Result& result) { return static_cast<std::int64_t>(result.rows.size()); });
    add("nr files", Integer, [](const Result& result) { return std::ssize(result.files.all()); });
    add("nr files retrieved", Integer, [](const Result& result) { return result.files_retrieved; });
    add("nr lines deleted", Integer, [](const Result& result) { return result.deleted; });
    for (const auto& [name, counter] : {std::pair{"nr errors", &Counters::errors},
                                        {"nr lines input", &Counters::input},
                                        {"nr lines output", &Counters::output},
                                        {"nr lines read", &Counters::read},
                                        {"nr lines updated", &Counters::updated},
                                        {"nr lines written", &Counters::written},
                                        {"nr lines rejected", &Counters::rejected},
                                        {"nr lines rejeted", &Counters::rejected}}) {
        add(name, Integer, [member = counter](const Result& result) { return result.counters.*member; });
    }
}

Value host_name(Run run) {
    return lather::host_name(run.variables());
}

Value host_address(Run /*run*/) {
    ifaddrs* first = nullptr;
    if (getifaddrs(&first) != 0) {
        throw system_failure("cannot get the host's addresses");
    }
    const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(first, &freeifaddrs);
    for (const ifaddrs* each = first; each; each = each->ifa_next) {
        if (each->ifa_addr && each->ifa_addr->sa_family == AF_INET && (each->ifa_flags & IFF_LOOPBACK) == 0) {
            std::array<char, INET_ADDRSTRLEN> text{};
            return inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(each->ifa_addr)->sin_addr, text.data(),
                             text.size());
        }
    }
    return "127.0.0.1";
}

std::size_t usable_processors() {
    cpu_set_t usable{};
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : get_nprocs();
}

auto machine_bytes(unsigned long SystemMemory::*member) {
    return [member] {
        SystemMemory memory{};
        sysinfo(&memory);
        return memory.*member * memory.mem_unit;
    };
}

std::size_t heap_bytes() {
    const auto heap = mallinfo2();
    return heap.arena + heap.hblkhd;
}

void add_machine_facts(Facts& facts) {
    facts.insert(facts.end(), {{"Hostname", Type::String, host_name},
                               {"Hostname real", Type::String, host_name},
                               {"IP address", Type::String, host_address}});
    const auto measure = [&](const char* code, auto amount) {
        facts.push_back(
            {code, Type::Integer, [amount](Run /*run*/) { return static_cast<std::int64_t>(amount()); }, true});
    };
    measure("Current PID", getpid);
    measure("available processors", usable_processors);
    measure("jvm cpu time", [] { return std::clock() / (CLOCKS_PER_SEC / 1000); });
    measure("jvm max memory", MemoryBudget::machine_memory);
    measure("jvm total memory", heap_bytes);
    measure("jvm free memory", [] { return mallinfo2().fordblks; });
    measure("jvm available memory",
            [] { return MemoryBudget::machine_memory() - heap_bytes() + mallinfo2().fordblks; });
    measure("committed virtual memory size", heap_bytes);
    measure("total physical memory size", machine_bytes(&SystemMemory::totalram));
    measure("free physical memory size", machine_bytes(&SystemMemory::freeram));
    measure("total swap space size", machine_bytes(&SystemMemory::totalswap));
    measure("free swap space size", machine_bytes(&SystemMemory::freeswap));
}

} // namespace

const std::vector<SystemFact>& system_facts() {
    static const Facts all = [] {
        Facts facts = run_facts();
        add_periods(facts);
        add_machine_facts(facts);
        add_job_facts(facts);
        return facts;
    }();
    return all;
}

} // namespace lather

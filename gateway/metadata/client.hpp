// The client of the metadata service, whose contract is wsdl/IMetaWebService.wsdl.
#pragma once

#include "engine/data/schema.hpp"
#include "engine/database/sql_type.hpp"
#include "gateway/metadata/query.hpp"
#include "gateway/soap/client.hpp"

namespace lather::metadata {

struct Settings {
    std::string url;
    std::string data_source;
    std::string language;
    double keep_alive = 60;
    SoapSettings connection;

    /// All but `connection`, which a step describes after its own options.
    void describe(Spec& spec);
};

/// What models, tables and fields have in common.
struct Element {
    std::string id;
    std::string code;
    std::string display_name;
    std::string description;
};

/// A field, a measure or a parameter.
struct MetaField : Element {
    ColumnInfo column;
    std::optional<std::string> default_value;
};
using MetaFields = std::vector<MetaField>;

/// The row layout that these fields give.
Schema schema_of(const MetaFields& fields);

/// What a query would run, and where.
struct ExecSql {
    struct Bound {
        SqlType type;
        std::optional<std::string> text;
    };

    std::string sql;
    std::vector<Bound> bound;
    MetaFields fields;
    std::string database_type;
};

/// The service refused a request with the contract's BusinessException.
class Refusal : public Error {
public:
    Refusal(std::string message, std::string error_code) : Error(std::move(message)), code(std::move(error_code)) {}

    std::string code; ///< such as NOT_FOUND
};

/// Whether a failed call looks like one that the server does not offer, as on one that has only loadFields.
bool means_unknown_operation(const Error& error);

/// Safe on any thread. Calls throw Refusal, SoapFault, HttpError or Cancelled.
class Client {
public:
    Client(const Settings& settings, const Cancellation& cancellation, const Log& log);

    std::vector<std::string> data_sources();
    std::vector<Element> models();
    std::vector<Element> tables();
    MetaFields fields(std::string_view id) { return load("loadFields", id); }
    MetaFields measures(std::string_view id) { return load("loadMeasures", id); }
    MetaFields parameters(std::string_view id) { return load("loadParameters", id); }
    ExecSql exec_sql(const Query& query);

    /// How many calls to keep in flight.
    std::size_t parallel() const { return soap_.settings().http.parallel; }
    double keep_alive_seconds() const { return keep_alive_; }
    /// `content` is the XML inside the operation's element, where the prefix m is the service's namespace.
    /// The contract makes every operation safe to repeat.
    SoapCall start(std::string_view operation, std::string_view content);
    /// Makes a call whose failure does no harm, even after a stop, and waits only a moment for it.
    void notify(std::string_view operation, std::string_view content) noexcept;

private:
    std::vector<Element> list(std::string_view operation);
    MetaFields load(std::string_view operation, std::string_view id);

    std::string url_;
    std::string header_;
    double keep_alive_;
    SoapClient soap_;
};

} // namespace lather::metadata

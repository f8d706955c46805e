// XML for Analysis: the SOAP protocol of Analysis Services and Mondrian.
#pragma once

#include "engine/data/batch.hpp"
#include "engine/database/sql_type.hpp"
#include "engine/value/zone.hpp"
#include "gateway/soap/client.hpp"

#include <map>

namespace lather::xmla {

struct Settings {
    std::string url;
    std::string data_source;
    std::string catalog;
    SoapSettings connection;

    void describe(Spec& spec);
};

struct Cube {
    std::string catalog;
    std::string name;
    std::string caption;
    std::string description;
};

/// A dimension, a level or a measure.
struct CubeField {
    std::string kind;
    std::string unique_name; ///< as MDX spells it
    std::string caption;
    std::optional<SqlType> type;
};

struct Rowset {
    Schema schema;
    Batch rows;
};

/// Calls throw SoapFault, Error or Cancelled.
class Client {
public:
    Client(Settings settings, const Cancellation& cancellation, const Log& log);

    /// Of the catalog in the settings, or else of every catalog.
    std::vector<Cube> cubes();
    /// By its name, in any case. Throws an Error that offers the nearest names.
    std::vector<CubeField> fields(std::string_view cube);
    /// The result of an MDX or DAX query, flattened to rows by the server. Zoneless times are read in `zone`.
    Rowset execute(std::string_view statement, const Zone& zone);

private:
    using Record = std::map<std::string, std::string>;

    std::vector<Record> discover(std::string_view request, const std::string& catalog, const std::string& cube = {});
    SoapReply call(std::string_view operation, std::string_view content, const std::string& catalog, bool safe);

    Settings settings_;
    SoapClient soap_;
};

} // namespace lather::xmla

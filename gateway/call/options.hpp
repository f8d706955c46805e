// What a call to any SOAP service needs: the same for `lather call`, SoapInput and SoapCall.
#pragma once

#include "engine/data/schema.hpp"
#include "gateway/soap/settings.hpp"
#include "wsdl/reply/row_options.hpp"

namespace lather {

struct ArgumentOption {
    std::string path;
    std::string value;
    std::string secret; ///< instead of `value`

    void describe(Spec& spec);
};

/// A login operation whose reply opens a session, with a cookie or with a value that later calls send.
struct SessionOptions {
    std::string operation;
    std::vector<ArgumentOption> arguments;
    std::string value;
    std::string into;
    std::string endpoint;
    std::string expired;

    void describe(Spec& spec);
};

enum class Safety { ByName, Safe, Unsafe };

struct CallOptions {
    std::string wsdl;
    std::string operation;
    std::string port;
    std::string endpoint;
    std::string envelope;
    std::string action;
    std::vector<ArgumentOption> arguments;
    Safety safety = Safety::ByName;
    wsdl::RowOptions rows;
    bool whole_reply = false; ///< one row, with the envelope's XML in the first column
    SessionOptions session;
    SoapSettings connection;

    void describe(Spec& spec);
    /// Throws Error for options that contradict each other or are missing.
    void validate() const;
    /// Whether the call only reads, so that sending it twice does no harm.
    bool is_safe() const;
    /// The columns, if the options alone tell them.
    std::optional<Schema> declared_columns() const;
};

struct PagingOptions {
    std::string offset;
    std::string number;
    std::string limit;
    std::int64_t size = 0;
    std::int64_t first = -1;
    std::string cursor;
    std::string next_cursor;
    std::string next_operation;
    std::string done;
    std::string more;
    std::string end_fault;
    std::string total;
    std::string page_count;
    bool allow_wrong_total = false;
    std::vector<std::string> keys;
    bool keep_repeats = false;

    void describe(Spec& spec);
    void validate() const;
    bool is_paged() const { return !offset.empty() || !number.empty() || !next_cursor.empty(); }
};

/// SoapInput's options, which are also what `lather call --save` writes.
struct PagedCallOptions {
    CallOptions call;
    PagingOptions paging;

    void describe(Spec& spec);
    /// `call`, checked, and counted as safe if it is paged.
    CallOptions checked_call() const;
};

} // namespace lather

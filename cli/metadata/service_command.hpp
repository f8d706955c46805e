#pragma once

#include "cli/connection.hpp"
#include "engine/io/file_journal.hpp"
#include "engine/io/row_writer.hpp"
#include "gateway/metadata/client.hpp"
#include "gateway/xmla/client.hpp"

namespace lather {

/// Rows on their way to the standard output. A stop ends a wait for a full pipe.
class RowPrinter {
public:
    RowPrinter(std::string_view format, const Schema& schema, const Cancellation& stop);

    void print(const Batch& rows) { writer_->write(rows); }
    void finish() { writer_->finish(); }

private:
    std::unique_ptr<OutputFile> output_;
    std::unique_ptr<RowWriter> writer_;
};

/// A short table that a command fills a row at a time.
class Listing {
public:
    explicit Listing(std::vector<Field> fields) : schema_(std::move(fields)), rows_(schema_) {}

    void add(std::initializer_list<Value> row);
    void print(std::string_view format, const Cancellation& stop);

private:
    Schema schema_;
    BatchBuilder rows_;
};

/// A command that asks the metadata service or the XMLA server at a URL, and prints rows.
class ServiceCommand : public Command {
public:
    void describe(Arguments& arguments) final;
    int run(const Cancellation& stop) final;

protected:
    virtual void print(const Cancellation& stop) const = 0;
    virtual void describe_own(Arguments& /*arguments*/) {}
    /// Whether the server speaks XMLA, by the arguments or by the look of its URL.
    bool is_xmla() const;
    /// These may ask for a password, so call one of them once.
    metadata::Settings settings(const Cancellation& stop) const;
    xmla::Client xmla_client(const Cancellation& stop) const;
    Log log() const { return connection_.log(); }

    std::string format_ = "table";

private:
    metadata::Settings service_;
    bool xmla_ = false;
    std::string catalog_;
    ConnectionArguments connection_;
};

} // namespace lather

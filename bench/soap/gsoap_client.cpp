// gsoap_client URL PAGE_SIZE: every page as CSV, through the proxy that gSOAP generates from rows.wsdl.
// With gSOAP's own type map, decimals and dates stay text.
#include "RowsBinding.nsmap"
#include "soapRowsBindingProxy.h"

#include <array>
#include <charconv>
#include <cstring>
#include <ctime>

namespace {

template <class Number> void append_number(std::string& line, Number number) {
    std::array<char, 40> digits;
    line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

void append_text(std::string& line, const std::string& text) {
    if (!std::strpbrk(text.c_str(), ",\"\n\r")) {
        line += text;
        return;
    }
    line += '"';
    for (const char each : text) {
        line.append(each == '"' ? 2 : 1, each);
    }
    line += '"';
}

void append_row(std::string& line, const ns1__Row& row) {
    std::tm time;
    std::array<char, 32> updated;
    std::strftime(updated.data(), updated.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&row.updated, &time));
    append_number(line, row.id);
    line += ',';
    if (row.qty) {
        append_number(line, *row.qty);
    }
    line.append(",").append(row.amount).append(",");
    append_number(line, row.ratio);
    line.append(",").append(row.day).append(",").append(updated.data()).append(row.active ? ",true," : ",false,");
    append_text(line, row.code);
    append_text(line += ',', row.name);
    append_text(line += ',', row.note ? *row.note : "");
    line += '\n';
}

} // namespace

int main(int /*count*/, char** arguments) {
    RowsBindingProxy service(arguments[1], SOAP_IO_KEEPALIVE | SOAP_C_UTFSTRING | SOAP_XML_TREE);
    _ns1__getRows request;
    request.limit = std::atoi(arguments[2]);
    std::string lines;
    for (bool more = true; more; request.offset += request.limit) {
        _ns1__getRowsResponse reply;
        if (service.getRows(&request, reply) != SOAP_OK) {
            service.soap_stream_fault(std::cerr);
            return 1;
        }
        lines.clear();
        for (const ns1__Row* const row : reply.row) {
            append_row(lines, *row);
        }
        std::fwrite(lines.data(), 1, lines.size(), stdout);
        more = reply.row.size() == static_cast<std::size_t>(request.limit);
        service.destroy();
    }
}

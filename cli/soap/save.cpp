#include "cli/soap/save.hpp"

#include "engine/document/document.hpp"
#include "engine/io/file_journal.hpp"
#include "engine/io/paths.hpp"
#include "engine/step/option_writer.hpp"
#include "gateway/http/url.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

void refuse_login_in(const std::string& url) {
    const std::string place = url.substr(0, url.find('?'));
    if (display_url(place) != place) {
        throw Error(fmt::format("the password in {} would be saved as it is: give the login with --user or "
                                "--proxy-user instead",
                                display_url(url)));
    }
}

} // namespace

void save_as_transformation(PagedCallOptions options, const std::string& path, const Cancellation& stop) {
    for (const std::string& url : {options.call.wsdl, options.call.endpoint, options.call.connection.http.proxy}) {
        refuse_login_in(url);
    }
    // The transformation may be run from any folder.
    HttpSettings& http = options.call.connection.http;
    for (std::string* const file : {&options.call.wsdl, &http.ca_file, &http.certificate_file, &http.key_file}) {
        if (!file->empty() && !is_web_url(*file)) {
            *file = absolute_path(*file);
        }
    }
    Node transformation{"transformation"};
    transformation.add("info/name", base_name(path.substr(0, extension_start(path))));
    transformation.add("order");
    Node& step = transformation.add("step");
    step.add("name", options.call.operation.empty() ? "SOAP input" : options.call.operation);
    step.add("type", "SoapInput");
    write_options(step, [&](Spec& spec) { options.describe(spec); });
    step.add("GUI/draw", "Y");

    FileJournal files(stop);
    const std::unique_ptr<OutputFile> file = files.open(path, FileJournal::Mode::Replace);
    file->write(path.ends_with(".json") ? to_json_document(transformation) : to_xml_document(transformation));
    file->finish();
    files.commit();
}

} // namespace lather

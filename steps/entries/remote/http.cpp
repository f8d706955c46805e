#include "engine/base/log.hpp"
#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "gateway/http/client.hpp"
#include "gateway/http/url.hpp"
#include "steps/entries/file_options.hpp"
#include "steps/entries/result_texts.hpp"
#include "steps/web/calling_step.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

namespace lather {
namespace {

HttpResponse require_success(HttpResponse response) {
    return response.status < 400 ? std::move(response) : throw Error(response.describe_status());
}

struct Download {
    bool for_each_row = false;
    std::string url;
    std::string upload;
    std::string target;
    std::string url_field;
    std::string upload_field;
    std::string target_field;
    bool appends = false;
    bool adds_time = false;
    std::string extension;
    bool adds_to_result = true;
    std::string user;
    std::string password;
    std::string proxy_host;
    int proxy_port = 80;
    std::string direct_hosts;
    std::vector<HttpHeader> headers;
    HttpSettings http{.login = HttpLogin::AsAsked};

    void describe(Spec& spec) {
        spec.flag("run_every_row", for_each_row, "Makes a call for each result row.");
        location_if(!for_each_row, spec, "url", url, "The URL.");
        location_if(!for_each_row, spec, "uploadfilename", upload, "A file to POST. With none, the call is a GET.");
        location_if(!for_each_row, spec, "targetfilename", target, "The file for the reply.");
        spec.text("url_fieldname", url_field, "The field with the URL. Empty is URL.");
        spec.text("upload_fieldname", upload_field,
                  "The field with the file to POST. Empty is UPLOAD, if there is one.");
        spec.text("dest_fieldname", target_field, "The field with the file for the reply. Empty is DESTINATION.");
        spec.flag("file_appended", appends, "Appends the reply to the file.");
        spec.flag("date_time_added", adds_time, "Adds _yyyyMMdd_HHmmss to the file's name.");
        spec.expanded("targetfilename_extension|targetfilename_extention", extension, "The extension after that.");
        spec.flag("addfilenameresult", adds_to_result, "Adds the file to the result.");
        spec.expanded("username", user, "The user to log in as, if the server asks.");
        spec.secret("password", password, "The user's password.");
        spec.location("proxy_host", proxy_host, "A proxy's host.");
        spec.integer("proxy_port", proxy_port, "The proxy's port.");
        spec.expanded("non_proxy_hosts", direct_hosts, "Hosts to reach directly, parted by bars, with * for any text.");
        spec.list("headers/header", headers, "HTTP headers. One with no value is left out.", [&](HttpHeader& header) {
            spec.expanded("header_name", header.name, "The header's name.");
            spec.secret("header_value", header.value, "Its value.");
        });
        spec.group("http", http);
    }

    void check(const Environment& /*environment*/) const { http.validate(); }

    bool execute(EntryContext& context, Result& result) const {
        if (!for_each_row) {
            call(url, upload, target, context, result);
            return true;
        }
        const std::string usual_upload = result.rows.schema().find("UPLOAD") ? "UPLOAD" : "";
        for (const auto& row :
             result_texts(result, context,
                          {url_field.empty() ? "URL" : url_field, upload_field.empty() ? usual_upload : upload_field,
                           target_field.empty() ? "DESTINATION" : target_field})) {
            call(row[0], context.variables().expand_all(row[1]), context.variables().expand_all(row[2]), context,
                 result);
        }
        return !result.rows.empty();
    }

    HttpSettings settings_for(const std::string& host) const {
        HttpSettings settings = http;
        if (!user.empty()) {
            settings.user = user;
            settings.password = password;
        }
        const auto names_host = [&](std::string_view pattern) {
            return fnmatch(ascii_lower(trimmed(pattern)).c_str(), host.c_str(), 0) == 0;
        };
        if (!trimmed(proxy_host).empty() && std::ranges::none_of(split(direct_hosts, '|'), names_host)) {
            settings.proxy = fmt::format("{}:{}", trimmed(proxy_host), proxy_port);
        }
        // As settings, they do not follow a redirect to another host.
        std::ranges::copy_if(headers, std::back_inserter(settings.headers),
                             [](const HttpHeader& header) { return !header.value.empty(); });
        return settings;
    }

    void call(std::string_view address, const std::string& upload_name, const std::string& target_name,
              EntryContext& context, Result& result) const {
        HttpRequest request{.url = std::string(trimmed(address)), .safe = upload_name.empty(), .stream_above = 1 << 20};
        if (!upload_name.empty()) {
            request.method = "POST";
            request.body = read_file(absolute_path(upload_name));
        }
        std::string path = within("the file for the reply", [&] { return absolute_path(target_name); });
        if (adds_time) {
            path = NameStamp{.adds_own = true, .mask = "_yyyyMMdd_HHmmss"}.stamped(path, context);
            path += extension.empty() ? "" : "." + extension;
        }
        HttpClient client(settings_for(parse_url(request.url).host), context.cancellation(), context.log());
        const auto mode = appends ? FileJournal::Mode::Append : FileJournal::Mode::Replace;
        write_whole_file(path, mode, context, [&](OutputFile& file) {
            HttpCall pending = client.start(std::move(request));
            const HttpResponse response = require_success(pending.wait());
            file.write(response.body);
            for (std::string piece; response.more && !(piece = pending.read()).empty();) {
                file.write(piece);
            }
        });
        context.log().basic(fmt::format("Saved {} as {}", display_url(trimmed(address)), path));
        if (adds_to_result) {
            result.files.add(result_file(context, path));
        }
    }
};

struct ServiceAvailable {
    std::string url;
    std::int64_t connect_milliseconds = 0;
    std::int64_t read_milliseconds = 0;
    HttpSettings http{.retries = 0};

    void describe(Spec& spec) {
        spec.location("url", url, "The URL.");
        spec.integer("connectTimeOut", connect_milliseconds, "Milliseconds to wait for a connection.");
        spec.integer("readTimeOut", read_milliseconds, "Milliseconds to wait for a reply.");
        spec.group("http", http);
    }

    void check(const Environment& /*environment*/) const { http.validate(); }

    bool execute(EntryContext& context, Result& /*result*/) const {
        HttpSettings settings = http;
        settings.connect_timeout = timeout_from(connect_milliseconds, http.connect_timeout);
        settings.timeout = timeout_from(read_milliseconds, http.timeout);
        HttpClient client(settings, context.cancellation(), context.log());
        // The first bytes are answer enough.
        require_success(client.send({.url = std::string(trimmed(url)), .safe = true, .stream_above = 1}));
        return true;
    }
};

} // namespace

EntryType http_entry() {
    return entry_type<Download>({
        .id = "HTTP",
        .title = "HTTP",
        .summary = "Saves the reply to a GET, or to the POST of a file.",
        .notes = "A status of 400 or more is an error. After any error, a cut reply too, the file is as it was. Only "
                 "a GET is retried. Variables are replaced in the file names that rows give, and not in their URLs. "
                 "As in Kettle, it does not succeed if it runs for each row and there is none.",
    });
}

EntryType web_service_available_entry() {
    return entry_type<ServiceAvailable>({
        .id = "WEBSERVICE_AVAILABLE",
        .title = "Check webservice availability",
        .summary = "Succeeds if a URL answers a GET with a status below 400.",
    });
}

} // namespace lather

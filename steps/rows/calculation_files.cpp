#include "engine/base/cancellation.hpp"
#include "engine/base/text.hpp"
#include "engine/function/contents.hpp"
#include "engine/io/file_name.hpp"
#include "engine/io/input_file.hpp"
#include "steps/rows/calculation.hpp"

#include <unistd.h>

namespace lather {
namespace {

using enum Operands::Position;

constexpr std::size_t piece_size = std::size_t{64} * 1024;

/// Works out one value from each file that a column names.
struct FileFunction {
    Type type;
    Value if_absent;
    std::function<Value(const Pieces&)> examine;
    bool needs_files = false;
    Cancellation cancellation;

    Column operator()(const Column& names, Faults& faults) const {
        std::string buffer(piece_size, '\0');
        return compute_column({}, type, names.size(), faults, [&](ColumnBuilder& builder, std::size_t row) {
            const std::string_view name = names.texts()[row];
            try {
                builder.append_value(name.empty() ? if_absent : examine_file(local_path(name), buffer));
            } catch (const Error& error) {
                throw ValueError(error.what());
            }
        });
    }

    Value examine_file(const std::string& path, std::string& buffer) const {
        if (!needs_files && access(path.c_str(), F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR)) {
            return if_absent;
        }
        const auto file = open_input(path, cancellation);
        return within(in_quotes(path), [&] {
            return examine([&] {
                cancellation.check();
                return std::string_view(buffer.data(), file->read(buffer));
            });
        });
    }
};

CalculationKind of_file(std::string_view code, Type type, Value if_absent,
                        std::function<Value(const Pieces&)> examine) {
    return {code, type,
            [type, if_absent = std::move(if_absent), examine = std::move(examine)](const Operands& operands) {
                const FileFunction function{type, if_absent, examine, operands.needs_files,
                                            operands.environment.cancellation()};
                return applied(type, function, operands.java_text(A));
            }};
}

CalculationKind checksum(std::string_view code, Checksum::Kind kind) {
    const bool is_number = Checksum::is_number(kind);
    return of_file(code, is_number ? Type::Integer : Type::String, is_number ? Value(std::int64_t{0}) : Value(),
                   [kind](const Pieces& pieces) { return checksum_of(pieces, kind); });
}

Column each_well_formed(const Column& documents, Faults& /*faults*/) {
    std::vector<Flag> flags;
    for (std::string_view rest : documents.texts()) {
        const auto next_piece = [&] {
            const std::string_view piece = rest.substr(0, piece_size);
            rest.remove_prefix(piece.size());
            return piece;
        };
        flags.push_back(is_well_formed_xml(next_piece) ? 1 : 0);
    }
    return {Type::Boolean, std::move(flags)};
}

} // namespace

std::vector<CalculationKind> file_calculations() {
    return {
        checksum("CRC32", Checksum::Kind::Crc32),
        checksum("ADLER32", Checksum::Kind::Adler32),
        checksum("MD5", Checksum::Kind::Md5),
        checksum("SHA1", Checksum::Kind::Sha1),
        of_file("LOAD_FILE_CONTENT_BINARY", Type::Binary, {}, all_of),
        of_file("GET_FILE_ENCODING", Type::String, {}, guess_encoding),
        of_file("CHECK_XML_FILE_WELL_FORMED", Type::Boolean, false, is_well_formed_xml),
        {"CHECK_XML_WELL_FORMED", Type::Boolean,
         [](const Operands& operands) {
             return applied(Type::Boolean, each_well_formed, operands.as(A, Type::Binary));
         }},
    };
}

} // namespace lather

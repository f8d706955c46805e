#include "engine/repository/tables.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/repository/address.hpp"
#include "engine/repository/word_table.hpp"
#include "engine/value/iso.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace lather {
namespace {

using Kind = RepositoryColumn::Kind;

/// Version 5.0, which Kettle 5 to 9 use. A column is NAME[:kind][>TABLE][=path][?otherwise], and holds 255 characters
/// unless it has a kind or is an ID_. An index is +NAME(COLUMNS), or !NAME(COLUMNS) if it is unique.
constexpr std::string_view schema = R"(
R_VERSION: ID_VERSION:key MAJOR_VERSION:int MINOR_VERSION:int UPGRADE_DATE:time IS_UPGRADE:flag
R_REPOSITORY_LOG: ID_REPOSITORY_LOG:key REP_VERSION LOG_DATE:time LOG_USER OPERATION_DESC:text
R_USER: ID_USER:key LOGIN PASSWORD NAME DESCRIPTION ENABLED:flag
R_DIRECTORY: ID_DIRECTORY:key ID_DIRECTORY_PARENT DIRECTORY_NAME !IDX_RDIR(ID_DIRECTORY_PARENT,DIRECTORY_NAME)
R_STEP_TYPE: ID_STEP_TYPE:key CODE DESCRIPTION HELPTEXT
R_JOBENTRY_TYPE: ID_JOBENTRY_TYPE:key CODE DESCRIPTION
R_DATABASE_TYPE: ID_DATABASE_TYPE:key CODE DESCRIPTION
R_DATABASE_CONTYPE: ID_DATABASE_CONTYPE:key CODE DESCRIPTION
R_LOGLEVEL: ID_LOGLEVEL:key CODE DESCRIPTION
R_LOG: ID_LOG:key NAME ID_LOGLEVEL LOGTYPE FILENAME FILEEXTENTION ADD_DATE:flag ADD_TIME:flag ID_DATABASE_LOG
  TABLE_NAME_LOG

R_DATABASE: ID_DATABASE:key NAME=name ID_DATABASE_TYPE>R_DATABASE_TYPE=type
  ID_DATABASE_CONTYPE>R_DATABASE_CONTYPE=access HOST_NAME=server DATABASE_NAME:text=database PORT:int=port?-1
  USERNAME=username PASSWORD=password SERVERNAME=servername DATA_TBS=data_tablespace INDEX_TBS=index_tablespace
R_DATABASE_ATTRIBUTE: ID_DATABASE_ATTRIBUTE:key ID_DATABASE CODE=code VALUE_STR:text=attribute
  !IDX_RDAT(ID_DATABASE,CODE)
R_PARTITION_SCHEMA: ID_PARTITION_SCHEMA:key NAME=name DYNAMIC_DEFINITION:flag=dynamic
  PARTITIONS_PER_SLAVE=partitions_per_slave
R_PARTITION: ID_PARTITION:key ID_PARTITION_SCHEMA PARTITION_ID=id
R_SLAVE: ID_SLAVE:key NAME=name HOST_NAME=hostname PORT=port WEB_APP_NAME=webAppName USERNAME=username
  PASSWORD=password PROXY_HOST_NAME=proxy_hostname PROXY_PORT=proxy_port NON_PROXY_HOSTS=non_proxy_hosts
  MASTER:flag=master
R_CLUSTER: ID_CLUSTER:key NAME=name BASE_PORT=base_port SOCKETS_BUFFER_SIZE=sockets_buffer_size
  SOCKETS_FLUSH_INTERVAL=sockets_flush_interval SOCKETS_COMPRESSED:flag=sockets_compressed
  DYNAMIC_CLUSTER:flag=dynamic
R_CLUSTER_SLAVE: ID_CLUSTER_SLAVE:key ID_CLUSTER ID_SLAVE>R_SLAVE=.

R_TRANSFORMATION: ID_TRANSFORMATION:key ID_DIRECTORY NAME=info/name DESCRIPTION:text=info/description
  EXTENDED_DESCRIPTION:text=info/extended_description TRANS_VERSION=info/trans_version
  TRANS_STATUS:int=info/trans_status?-1 ID_STEP_READ ID_STEP_WRITE ID_STEP_INPUT ID_STEP_OUTPUT ID_STEP_UPDATE
  ID_DATABASE_LOG?-1 TABLE_NAME_LOG USE_BATCHID:flag?Y USE_LOGFIELD:flag?Y
  ID_DATABASE_MAXDATE>R_DATABASE=info/maxdate/connection?-1 TABLE_NAME_MAXDATE=info/maxdate/table
  FIELD_NAME_MAXDATE=info/maxdate/field OFFSET_MAXDATE:real=info/maxdate/offset DIFF_MAXDATE:real=info/maxdate/maxdiff
  CREATED_USER=info/created_user CREATED_DATE:time=info/created_date MODIFIED_USER=info/modified_user
  MODIFIED_DATE:time=info/modified_date SIZE_ROWSET:int=info/size_rowset?10000
R_TRANS_ATTRIBUTE: ID_TRANS_ATTRIBUTE:key ID_TRANSFORMATION NR:int CODE VALUE_NUM:long VALUE_STR:text
  !IDX_TATT(ID_TRANSFORMATION,CODE,NR)
R_TRANS_HOP: ID_TRANS_HOP:key ID_TRANSFORMATION ID_STEP_FROM>R_STEP=from ID_STEP_TO>R_STEP=to ENABLED:flag=enabled?Y
R_DEPENDENCY: ID_DEPENDENCY:key ID_TRANSFORMATION ID_DATABASE>R_DATABASE=connection TABLE_NAME=table FIELD_NAME=field
R_TRANS_NOTE: ID_TRANSFORMATION ID_NOTE
R_TRANS_PARTITION_SCHEMA: ID_TRANS_PARTITION_SCHEMA:key ID_TRANSFORMATION ID_PARTITION_SCHEMA
R_TRANS_CLUSTER: ID_TRANS_CLUSTER:key ID_TRANSFORMATION ID_CLUSTER
R_TRANS_SLAVE: ID_TRANS_SLAVE:key ID_TRANSFORMATION ID_SLAVE
R_TRANS_LOCK: ID_TRANS_LOCK:key ID_TRANSFORMATION ID_USER LOCK_MESSAGE:text LOCK_DATE:time
R_STEP: ID_STEP:key ID_TRANSFORMATION NAME=name DESCRIPTION:text=description ID_STEP_TYPE>R_STEP_TYPE=type
  DISTRIBUTE:flag=distribute?Y COPIES:int?1 GUI_LOCATION_X:int=GUI/xloc GUI_LOCATION_Y:int=GUI/yloc
  GUI_DRAW:flag=GUI/draw COPIES_STRING=copies
R_STEP_ATTRIBUTE: ID_STEP_ATTRIBUTE:key ID_TRANSFORMATION ID_STEP NR:int CODE VALUE_NUM:long VALUE_STR:text
  !IDX_RSAT(ID_STEP,CODE,NR)
R_STEP_DATABASE: ID_TRANSFORMATION ID_STEP ID_DATABASE +IDX_RSD1(ID_TRANSFORMATION) +IDX_RSD2(ID_DATABASE)
R_TRANS_STEP_CONDITION: ID_TRANSFORMATION ID_STEP ID_CONDITION
R_CONDITION: ID_CONDITION:key ID_CONDITION_PARENT NEGATED:flag=negated OPERATOR=operator LEFT_NAME=leftvalue
  CONDITION_FUNCTION=function RIGHT_NAME=rightvalue ID_VALUE_RIGHT
R_VALUE: ID_VALUE:key NAME=name VALUE_TYPE=type VALUE_STR=text IS_NULL:flag=isnull

R_JOB: ID_JOB:key ID_DIRECTORY NAME=name DESCRIPTION:text=description EXTENDED_DESCRIPTION:text=extended_description
  JOB_VERSION=job_version JOB_STATUS:int=job_status?-1 ID_DATABASE_LOG?-1 TABLE_NAME_LOG CREATED_USER=created_user
  CREATED_DATE:time=created_date MODIFIED_USER=modified_user MODIFIED_DATE:time=modified_date USE_BATCH_ID:flag?N
  PASS_BATCH_ID:flag=pass_batchid USE_LOGFIELD:flag?N SHARED_FILE=shared_objects_file
R_JOB_ATTRIBUTE: ID_JOB_ATTRIBUTE:key ID_JOB NR:int CODE VALUE_NUM:long VALUE_STR:text !IDX_JATT(ID_JOB,CODE,NR)
R_JOB_HOP: ID_JOB_HOP:key ID_JOB ID_JOBENTRY_COPY_FROM ID_JOBENTRY_COPY_TO ENABLED:flag=enabled?Y
  EVALUATION:flag=evaluation?Y UNCONDITIONAL:flag=unconditional?N
R_JOB_NOTE: ID_JOB ID_NOTE
R_JOB_LOCK: ID_JOB_LOCK:key ID_JOB ID_USER LOCK_MESSAGE:text LOCK_DATE:time
R_JOBENTRY: ID_JOBENTRY:key ID_JOB ID_JOBENTRY_TYPE>R_JOBENTRY_TYPE=type NAME=name DESCRIPTION:text=description
R_JOBENTRY_ATTRIBUTE: ID_JOBENTRY_ATTRIBUTE:key ID_JOB ID_JOBENTRY NR:int CODE VALUE_NUM:real VALUE_STR:text
  !IDX_RJEA(ID_JOBENTRY_ATTRIBUTE,CODE,NR)
R_JOBENTRY_COPY: ID_JOBENTRY_COPY:key ID_JOBENTRY ID_JOB ID_JOBENTRY_TYPE NR:int=nr?0 GUI_LOCATION_X:int=xloc
  GUI_LOCATION_Y:int=yloc GUI_DRAW:flag=draw PARALLEL:flag=parallel
R_JOBENTRY_DATABASE: ID_JOB ID_JOBENTRY ID_DATABASE +IDX_RJD1(ID_JOB) +IDX_RJD2(ID_DATABASE)

R_NOTE: ID_NOTE:key VALUE_STR:text=note GUI_LOCATION_X:int=xloc GUI_LOCATION_Y:int=yloc GUI_LOCATION_WIDTH:int=width
  GUI_LOCATION_HEIGHT:int=heigth FONT_NAME:text=fontname FONT_SIZE:int=fontsize FONT_BOLD:flag=fontbold
  FONT_ITALIC:flag=fontitalic FONT_COLOR_RED:int=fontcolorred FONT_COLOR_GREEN:int=fontcolorgreen
  FONT_COLOR_BLUE:int=fontcolorblue FONT_BACK_GROUND_COLOR_RED:int=backgroundcolorred
  FONT_BACK_GROUND_COLOR_GREEN:int=backgroundcolorgreen FONT_BACK_GROUND_COLOR_BLUE:int=backgroundcolorblue
  FONT_BORDER_COLOR_RED:int=bordercolorred FONT_BORDER_COLOR_GREEN:int=bordercolorgreen
  FONT_BORDER_COLOR_BLUE:int=bordercolorblue DRAW_SHADOW:flag=drawshadow
R_NAMESPACE: ID_NAMESPACE:key NAME:text
R_ELEMENT_TYPE: ID_ELEMENT_TYPE:key ID_NAMESPACE NAME:text DESCRIPTION:text
R_ELEMENT: ID_ELEMENT:key ID_ELEMENT_TYPE NAME:text
R_ELEMENT_ATTRIBUTE: ID_ELEMENT_ATTRIBUTE:key ID_ELEMENT ID_ELEMENT_ATTRIBUTE_PARENT ATTR_KEY ATTR_VALUE:text
)";

RepositoryColumn parse_column(std::string_view word) {
    constexpr std::array<std::string_view, 8> kinds{"", "text", "key", "int", "long", "real", "flag", "time"};
    RepositoryColumn column;
    column.otherwise = cut_at(word, '?').value_or("");
    column.path = cut_at(word, '=').value_or("");
    column.refers_to = cut_at(word, '>').value_or("");
    const std::string_view kind = cut_at(word, ':').value_or(word.starts_with("ID_") ? "int" : "");
    column.kind = static_cast<Kind>(std::ranges::find(kinds, kind) - kinds.begin());
    column.name = word;
    return column;
}

RepositoryTable::Index parse_index(std::string_view word) {
    word.remove_suffix(1);
    const auto columns = split(cut_at(word, '(').value_or(""), ',');
    return {std::string(word.substr(1)), word.front() == '!', {columns.begin(), columns.end()}};
}

std::size_t position_of(const RepositoryTable& table, std::string_view column) {
    return std::ranges::find(table.columns, column, &RepositoryColumn::name) - table.columns.begin();
}

std::string_view label_of(const RepositoryTable& table) {
    return position_of(table, "CODE") < table.columns.size() ? "CODE" : "NAME";
}

/// Empty if the column cannot hold it.
std::string cell_for(Kind kind, std::string text) {
    try {
        if (kind == Kind::Flag && !text.empty()) {
            return same_name(text, "Y") || same_name(text, "yes") || same_name(text, "true") ? "Y" : "N";
        }
        if (kind == Kind::Integer && !std::in_range<std::int32_t>(iso::parse_integer(text))) {
            return {};
        }
        if (kind == Kind::Real) {
            iso::parse_decimal(text);
        } else if (kind == Kind::Time) {
            parse_kettle_time(text);
        }
        return text;
    } catch (const ValueError&) {
        return {};
    }
}

} // namespace

const std::vector<RepositoryTable>& repository_tables() {
    static const auto tables = [] {
        std::vector<RepositoryTable> parsed;
        for (const auto& [name, words] : parse_word_table(schema)) {
            RepositoryTable& table = parsed.emplace_back(RepositoryTable{std::string(name)});
            for (const std::string_view word : words) {
                if (word.ends_with(')')) {
                    table.indexes.push_back(parse_index(word));
                } else {
                    table.columns.push_back(parse_column(word));
                }
            }
        }
        return parsed;
    }();
    return tables;
}

const RepositoryTable& repository_table(std::string_view name) {
    const auto& tables = repository_tables();
    return tables.at(std::ranges::find(tables, name, &RepositoryTable::name) - tables.begin());
}

Instant parse_kettle_time(std::string text) {
    std::ranges::replace(text, '/', '-');
    return iso::parse_instant(text, Zone());
}

std::string kettle_time_text(const CivilTime& time) {
    return fmt::format("{:04}/{:02}/{:02} {:02}:{:02}:{:02}.{:03}", time.year, time.month, time.day, time.hour,
                       time.minute, time.second, time.nanos / 1'000'000);
}

const std::string& RepositoryRow::operator[](std::string_view column) const {
    return cells.at(position_of(*table, column));
}

std::string& RepositoryRow::operator[](std::string_view column) {
    return cells.at(position_of(*table, column));
}

const std::deque<RepositoryRow>& RepositoryRows::all(std::string_view table) const {
    return tables_[std::string(table)].rows;
}

std::vector<const RepositoryRow*> RepositoryRows::where(std::string_view table, std::string_view column,
                                                        const std::string& value) const {
    Held& held = tables_[std::string(table)];
    Index& index = held.indexes[std::string(column)];
    for (; index.rows_seen < held.rows.size(); ++index.rows_seen) {
        index.positions[held.rows[index.rows_seen][column]].push_back(index.rows_seen);
    }
    std::vector<const Row*> found;
    for (const std::size_t position : index.positions[value]) {
        found.push_back(&held.rows[position]);
    }
    return found;
}

const RepositoryRow* RepositoryRows::with_id(std::string_view table, const std::string& id) const {
    const auto found = where(table, repository_table(table).columns.front().name, id);
    return found.empty() ? nullptr : found.front();
}

const RepositoryRow* RepositoryRows::named(std::string_view table, std::string_view name) const {
    const std::string_view label = label_of(repository_table(table));
    if (const auto exact = where(table, label, std::string(name)); !exact.empty()) {
        return exact.back();
    }
    const auto found = std::ranges::find_if(all(table), [&](const Row& row) { return same_name(row[label], name); });
    return found == all(table).end() ? nullptr : &*found;
}

void RepositoryRows::add_stored(Row row) {
    tables_[row.table->name].rows.push_back(std::move(row));
}

RepositoryRow& RepositoryRows::add(std::string_view table, Cells cells, const Node& element) {
    Row row{&repository_table(table), {}, true};
    for (const RepositoryColumn& column : row.table->columns) {
        std::string cell(column.path.empty() ? "" : element.text_at(column.path));
        if (!column.refers_to.empty()) {
            const Row* const target = cell.empty() ? nullptr : named(column.refers_to, cell);
            cell = target ? target->id() : "";
        } else if (!cell.empty()) {
            cell = cell_for(column.kind, std::move(cell));
        }
        row.cells.push_back(cell.empty() ? column.otherwise : cell);
    }
    for (const auto& [column, cell] : cells) {
        row[column] = cell;
    }
    if (row.table->has_key() && row.id().empty()) {
        row.cells.front() = next_id(*row.table);
    }
    return tables_[row.table->name].rows.emplace_back(std::move(row));
}

void RepositoryRows::fill(Node& element, const Row& row) const {
    for (std::size_t index = 0; index < row.cells.size(); ++index) {
        const RepositoryColumn& column = row.table->columns[index];
        if (!column.refers_to.empty()) {
            const Row* const target = with_id(column.refers_to, row.cells[index]);
            element_at(element, column.path).text = target ? (*target)[label_of(*target->table)] : "";
        } else if (!column.path.empty()) {
            element_at(element, column.path).text = row.cells[index];
        }
    }
}

} // namespace lather

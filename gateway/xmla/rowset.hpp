#pragma once

#include "gateway/xmla/client.hpp"
#include "wsdl/xml/nodes.hpp"

namespace lather::xmla {

/// The root of the rowset in a reply's Body. Throws Error if there is none, or if the server put an error in it,
/// as Analysis Services does once it has begun to send rows.
xml::Element rowset_root(xml::Element body);

std::vector<xml::Element> rows_of(xml::Element root);

/// A column that the rowset's schema gives no type, as with measures, gets the one that holds all of its cells.
Rowset read_rowset(xml::Element root, const Zone& zone);

} // namespace lather::xmla

"""spyne_server.py PORT: a validating SOAP 1.1 service at /11, and the same as SOAP 1.2 at /12."""
import sys
from datetime import date
from decimal import Decimal
from wsgiref.simple_server import make_server

import spyne
from spyne.protocol.soap import Soap11, Soap12
from spyne.server.wsgi import WsgiApplication
from spyne.util.wsgi_wrapper import WsgiMounter


class Row(spyne.ComplexModel):
    __namespace__ = "urn:demo"
    _type_info = [("id", spyne.Integer32), ("name", spyne.Unicode(40)), ("amount", spyne.Decimal), ("day", spyne.Date)]


def application(protocol):
    class Demo(spyne.ServiceBase):
        @spyne.rpc(spyne.Integer32, spyne.Integer32, _returns=spyne.Array(Row))
        def rows(context, offset, limit):
            return [Row(id=n, name=f"名{n}", amount=Decimal(n) / 4, day=date(2024, 1, n + 1))
                    for n in range(offset, min(offset + limit, 25))]

        @spyne.rpc(spyne.Array(Row), _returns=spyne.Array(Row))
        def echo(context, rows):
            return rows

        @spyne.rpc()
        def fail(context):
            raise spyne.Fault("Client.Denied", "不可以")

    return WsgiApplication(spyne.Application([Demo], "urn:demo", name=protocol.__name__,
                                             in_protocol=protocol(validator="lxml"), out_protocol=protocol()))


both = WsgiMounter({"11": application(Soap11), "12": application(Soap12)})
make_server("127.0.0.1", int(sys.argv[1]), both).serve_forever()

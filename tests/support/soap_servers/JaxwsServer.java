package demo;

import java.util.ArrayList;
import java.util.List;
import javax.jws.WebParam;
import javax.jws.WebService;
import javax.jws.soap.SOAPBinding;
import javax.xml.ws.BindingType;
import javax.xml.ws.Endpoint;
import javax.xml.ws.soap.MTOM;

/** rpc/literal at /rpc, and bare document/literal over SOAP 1.2 with MTOM at /bare. Neither style needs wsgen. */
public class JaxwsServer {
    public static class Row {
        public int id;
        public String name;
    }

    public static class Page {
        public List<Row> row = new ArrayList<>();
    }

    public static class File {
        public String name;
        public byte[] data;
    }

    @WebService(targetNamespace = "urn:demo", name = "Rpc")
    @SOAPBinding(style = SOAPBinding.Style.RPC)
    public static class Rpc {
        public Page rows(@WebParam(name = "offset") int offset, @WebParam(name = "limit") int limit) {
            Page page = new Page();
            for (int n = offset; n < Math.min(offset + limit, 25); n++) {
                Row row = new Row();
                row.id = n;
                row.name = "\u540d" + n;
                page.row.add(row);
            }
            return page;
        }

        public void fail() {
            throw new IllegalStateException("\u4e0d\u53ef\u4ee5");
        }
    }

    @MTOM
    @WebService(targetNamespace = "urn:demo", name = "Bare")
    @SOAPBinding(parameterStyle = SOAPBinding.ParameterStyle.BARE)
    @BindingType("http://java.sun.com/xml/ns/jaxws/2003/05/soap/bindings/HTTP/")
    public static class Bare {
        public File copy(File file, @WebParam(name = "prefix", header = true) String prefix) {
            file.name = prefix + file.name;
            return file;
        }

        public int square(int number) {
            return number * number;
        }
    }

    public static void main(String[] arguments) {
        Endpoint.publish("http://127.0.0.1:" + arguments[0] + "/bare", new Bare());
        Endpoint.publish("http://127.0.0.1:" + arguments[0] + "/rpc", new Rpc());
    }
}

// Mondrian's XMLA servlet in Jetty, over an H2 table in memory. It prints its port once it listens.
import java.io.File;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import mondrian.xmla.impl.MondrianXmlaServlet;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;

public class Xmla {
    public static void main(String[] arguments) throws Exception {
        Class.forName("org.h2.Driver");
        try (Connection database = DriverManager.getConnection("jdbc:h2:mem:shop")) {
            database.createStatement().execute("runscript from 'sales.sql' charset 'UTF-8'");

            ServletContextHandler handler = new ServletContextHandler();
            handler.setResourceBase(".");
            handler.addServlet(MondrianXmlaServlet.class, "/xmla")
                .setInitParameter("DataSourcesConfig", new File("datasources.xml").toURI().toString());
            Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
            server.setHandler(handler);
            server.start();
            System.out.println("port " + ((ServerConnector) server.getConnectors()[0]).getLocalPort());
            server.join();
        }
    }
}

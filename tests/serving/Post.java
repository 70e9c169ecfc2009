import java.net.URI;
import java.net.http.*;
import java.nio.file.Path;

/** Posts a file twice with Java's standard client, at its defaults, and prints each answer. */
public class Post {
    public static void main(String[] arguments) throws Exception {
        var client = HttpClient.newHttpClient();
        var request = HttpRequest.newBuilder(URI.create(arguments[0]))
            .POST(HttpRequest.BodyPublishers.ofFile(Path.of(arguments[1])))
            .build();
        for (int sent = 0; sent < 2; sent++) {
            System.out.println(client.send(request, HttpResponse.BodyHandlers.ofString()).body());
        }
    }
}

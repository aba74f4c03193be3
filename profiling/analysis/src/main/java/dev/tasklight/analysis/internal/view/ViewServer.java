package dev.tasklight.analysis.internal.view;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.analysis.internal.window.Selection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves the page of one trace on loopback, and answers its questions: the requests by which the
 * page asks for parts of the timeline.
 *
 * <p>Other users of a shared machine can reach loopback, so every path begins with a secret token.
 * Another site's page could reach it through a name that resolves to loopback, so the Host must be
 * loopback's own. Its port is not checked, since {@code ssh -L} may forward from any.
 */
public final class ViewServer {
  private static final Pattern OWN_HOST =
      Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);
  private static final String TEXT = "text/plain; charset=utf-8";

  private final String root;
  private final byte[] page;
  private final Selection selection;
  private final SummaryFile summary;
  private volatile ServedParts parts;

  private ViewServer(Selection selection, SummaryFile summary) throws IOException {
    this.selection = selection;
    this.summary = summary;
    byte[] token = new byte[16];
    new SecureRandom().nextBytes(token);
    root = "/" + HexFormat.of().formatHex(token) + "/";
    parts = summary.open();
    page = Page.html(parts.pageData(), true).getBytes(StandardCharsets.UTF_8);
  }

  /**
   * Serves until the thread is interrupted. With a summary from an earlier start, that begins at
   * once; otherwise the trace is summarised first.
   *
   * @param port 0 for any that is free
   * @param ready takes the page's address as soon as it can be opened
   */
  public static void serve(
      Selection selection, Path trace, int port, Consumer<URI> ready, Consumer<String> warnings)
      throws IOException {
    // Otherwise an answer's body can wait 40 ms for the acknowledgement of its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer http = listen(port);
    ExecutorService threads = Executors.newCachedThreadPool();
    http.setExecutor(threads);
    http.start();
    ViewServer server = null;
    try {
      server = new ViewServer(selection, new SummaryFile(selection, trace, warnings));
      http.createContext("/", server::handle);
      ready.accept(URI.create("http://127.0.0.1:" + http.getAddress().getPort() + server.root));
      server.warmUp();
      new CountDownLatch(1).await();
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } finally {
      http.stop(0);
      threads.shutdownNow();
      if (server != null) {
        server.parts.close();
      }
    }
  }

  @SuppressWarnings("AddressSelection") // A literal, since the JDK's own loopback may be IPv6's.
  private static HttpServer listen(int port) throws IOException {
    try {
      return HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), port), 0);
    } catch (BindException e) {
      throw new BadRequestException(
          "cannot serve on port " + port + " (" + e.getMessage() + "); choose another with --port");
    }
  }

  /** Zooms in once while the browser starts, so that the user's first view meets no cold code. */
  private void warmUp() throws IOException {
    long middleNs = (selection.fromNs() + selection.toNs()) / 2;
    try {
      for (long halfNs = middleNs - selection.fromNs(); halfNs > 0; halfNs /= 16) {
        Page.quicklyCompressed(parts.between(middleNs - halfNs, middleNs + halfNs));
      }
      Page.quicklyCompressed(parts.aroundNode(0));
    } catch (BlockFile.DamagedException leftToAQuestion) {
      // The first question that meets the damage rebuilds the file.
    }
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getRawPath();
      List<String> hosts = exchange.getRequestHeaders().getOrDefault("Host", List.of());
      if (hosts.size() != 1 || !OWN_HOST.matcher(hosts.get(0)).matches()) {
        refuse(exchange, 403, "Open this page at 127.0.0.1 or localhost.");
      } else if (!hasToken(path)) {
        refuse(exchange, 403, "Open the whole address that 'tasklight view --serve' printed.");
      } else if (!exchange.getRequestMethod().equals("GET")) {
        refuse(exchange, 405, "Only GET is served.");
      } else if (path.equals(root)) {
        send(exchange, 200, "text/html; charset=utf-8", page);
      } else {
        answer(exchange, path.substring(root.length()));
      }
    }
  }

  private boolean hasToken(String path) {
    byte[] given = Arrays.copyOf(path.getBytes(StandardCharsets.UTF_8), root.length());
    return MessageDigest.isEqual(root.getBytes(StandardCharsets.UTF_8), given);
  }

  /** A question is its name and its arguments, such as {@code between?1000&2000}. */
  private void answer(HttpExchange exchange, String name) throws IOException {
    Part part;
    try {
      List<String> arguments =
          Stream.ofNullable(exchange.getRequestURI().getRawQuery())
              .flatMap(query -> Stream.of(query.split("&")))
              .map(each -> URLDecoder.decode(each, StandardCharsets.UTF_8))
              .toList();
      ServedParts asked = parts;
      try {
        part = ask(asked, name, arguments);
      } catch (BlockFile.DamagedException e) {
        part = ask(rebuilt(asked), name, arguments);
      }
    } catch (IllegalArgumentException | BadRequestException e) {
      refuse(exchange, 400, String.valueOf(e.getMessage()));
      return;
    } catch (IOException | UncheckedIOException | BlockFile.DamagedException e) {
      refuse(exchange, 500, String.valueOf(e.getMessage()));
      return;
    }
    if (part == null) {
      refuse(exchange, 404, "This server has only one trace's page.");
    } else {
      exchange.getResponseHeaders().set("Content-Encoding", "gzip");
      send(exchange, 200, "application/json", Page.quicklyCompressed(part));
    }
  }

  /** Null if there is no such question. */
  private @Nullable Part ask(ServedParts asked, String name, List<String> arguments) {
    return switch (name) {
      case "between" -> {
        long fromNs = withinRun(number(arguments, 0));
        yield asked.between(fromNs, Math.max(fromNs, withinRun(number(arguments, 1))));
      }
      case "node" -> asked.aroundNode(number(arguments, 0));
      case "span" -> asked.aroundSpan(number(arguments, 0));
      case "search" ->
          asked.search(
              number(arguments, 0),
              number(arguments, 1),
              arguments.stream().skip(2).map(SearchTerm::new).toList());
      default -> null;
    };
  }

  /** Several questions may find the same damage. The first rebuilds, and the others wait for it. */
  @SuppressWarnings("ReferenceEquality")
  private synchronized ServedParts rebuilt(ServedParts damaged) throws IOException {
    if (parts == damaged) {
      parts = summary.rebuild();
      damaged.close();
    }
    return parts;
  }

  private long withinRun(long timeNs) {
    return Math.max(selection.fromNs(), Math.min(timeNs, selection.toNs()));
  }

  private static long number(List<String> arguments, int place) {
    if (place >= arguments.size()) {
      throw new BadRequestException("the question lacks a number");
    }
    return Long.parseLong(arguments.get(place));
  }

  private static void refuse(HttpExchange exchange, int status, String why) throws IOException {
    send(exchange, status, TEXT, (why + "\n").getBytes(StandardCharsets.UTF_8));
  }

  private static void send(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    Map.of(
            "Content-Type", type,
            "Cache-Control", "no-store",
            "Referrer-Policy", "no-referrer",
            "X-Content-Type-Options", "nosniff",
            "X-Frame-Options", "DENY")
        .forEach(exchange.getResponseHeaders()::set);
    boolean bodiless = exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, bodiless ? -1 : body.length);
    if (!bodiless) {
      exchange.getResponseBody().write(body);
    }
  }
}

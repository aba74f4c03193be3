package dev.tasklight.analysis;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** {@code view --serve} on a thread of the test, until it is closed. */
final class Served implements AutoCloseable {
  final List<String> warnings = new CopyOnWriteArrayList<>();
  final URI address;
  private final Thread thread;

  Served(Path trace) {
    CompletableFuture<URI> ready = new CompletableFuture<>();
    Analyses analyses = new Analyses(Exports.WHOLE, warnings::add);
    thread = new Thread(() -> analyses.serve(trace, 0, ready::complete));
    thread.setUncaughtExceptionHandler((failed, cause) -> ready.completeExceptionally(cause));
    thread.start();
    address = ready.join();
  }

  /** The whole response to a request, which may have any Host. */
  String request(String method, String path, String host) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), address.getPort())) {
      String request =
          method + " " + path + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
    }
  }

  String get(String question) throws IOException {
    return request("GET", address.getPath() + question, address.getAuthority());
  }

  @Override
  public void close() {
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

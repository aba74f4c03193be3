package dev.tasklight.comm.internal.transport.mpj;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tasklight.comm.internal.transport.Bootstrap;
import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.OwnAddress;
import dev.tasklight.comm.internal.transport.Transport;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Initialises MPJ Express, under its own launcher or under any other. */
public final class MpjStart {
  /** Above our largest message, so that none takes MPJ's rendezvous and its extra thread. */
  private static final int EAGER_LIMIT = 2 * Transport.MAX_FRAME_BYTES;

  private static final Duration GREETING_PATIENCE = Duration.ofSeconds(10);

  private MpjStart() {}

  /** Joins the job. Every rank must call this. */
  public static Transport open(Bootstrap bootstrap) throws IOException {
    try {
      ClassLoader loader =
          MpjWorld.isOnClassPath()
              ? MpjStart.class.getClassLoader()
              : MpjHome.find(bootstrap.environment()).newLoader();
      Class<?> mpi = Class.forName("mpi.MPI", true, loader);
      if ((boolean) mpi.getMethod("Initialized").invoke(null)) {
        return new MpjTransport(new MpjCalls(mpi), bootstrap, mpj -> {});
      }
      if (bootstrap.launcherArgs().length > 0) {
        startInit(mpi, bootstrap.launcherArgs()).get();
        return new MpjTransport(new MpjCalls(mpi), bootstrap, MpjCalls::finish);
      }
      Exchange exchange = bootstrap.openExchange();
      initWithoutDaemons(mpi, bootstrap, exchange);
      return new MpjTransport(
          new MpjCalls(mpi),
          bootstrap,
          mpj -> {
            mpj.finish();
            exchange.finish();
          });
    } catch (ReflectiveOperationException | ExecutionException | LinkageError e) {
      throw MpjCalls.failure("MPI.Init", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw MpjCalls.failure("MPI.Init", e);
    }
  }

  /**
   * MPJ's network device, niodev, expects to get its peers' addresses from mpjrun. Under another
   * launcher, each rank serves them to its own niodev on loopback, after getting them by the
   * exchange.
   */
  private static void initWithoutDaemons(Class<?> mpi, Bootstrap bootstrap, Exchange exchange)
      throws IOException, InterruptedException, ExecutionException {
    String host = OwnAddress.choose(bootstrap).getHostAddress();
    PrintStream err = System.err;
    try (ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      String configuration =
          ("#Number of Processes;" + bootstrap.ranks())
              + (";#Protocol Switch Limit;" + EAGER_LIMIT)
              + (";#Server Name;" + server.getInetAddress().getHostAddress())
              + (";#Server Port;" + server.getLocalPort());
      if (!bootstrap.environment().has("MPJ_HOME")) {
        // MPJ starts by printing a stack trace for want of its logging settings, which are
        // optional.
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
      }
      FutureTask<Object> init =
          startInit(mpi, String.valueOf(bootstrap.rank()), configuration, "niodev");
      try (Socket device =
          MpjGreeting.await(server, init, GREETING_PATIENCE, bootstrap.startTimeout())) {
        System.setErr(err);
        introducePeers(device, host, exchange);
      }
      init.get();
    } finally {
      System.setErr(err);
    }
  }

  private static void introducePeers(Socket device, String host, Exchange exchange)
      throws IOException {
    DataInputStream in = new DataInputStream(device.getInputStream());
    int writePort = in.readInt();
    int readPort = in.readInt();
    int rank = in.readInt();
    List<String> peers =
        exchange.allGather(host + "@" + readPort + "@" + writePort + "@" + rank + "@0");
    new DataOutputStream(device.getOutputStream())
        .writeUTF("#Peer Information;" + String.join(";", peers));
  }

  /** MPJ's threads inherit this one's daemon flag, so they cannot keep a failed rank alive. */
  private static FutureTask<Object> startInit(Class<?> mpi, String... arguments) {
    FutureTask<Object> init =
        new FutureTask<>(
            () -> mpi.getMethod("Init", String[].class).invoke(null, (Object) arguments));
    Thread thread = new Thread(init, "tasklight-mpj-init");
    thread.setDaemon(true);
    thread.start();
    return init;
  }
}

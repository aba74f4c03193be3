package dev.tasklight.comm.internal.transport.tcp;

import dev.tasklight.comm.internal.transport.Block;
import dev.tasklight.comm.internal.transport.Bootstrap;
import dev.tasklight.comm.internal.transport.Discard;
import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.OwnAddress;
import dev.tasklight.comm.internal.transport.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends frames over TCP. It names a peer that dies or falls silent, if they have talked or it is
 * watched.
 */
public final class TcpTransport implements Transport {
  private static final int DEFAULT_TIMEOUT_S = 60;
  private static final long CLOSING_PAUSE_NS = 200_000;
  private static final long LONGEST_ABORT_NS = 300_000_000;

  private final Mesh mesh;
  private final Listener listener;
  private final Exchange exchange;
  private final long tickNs;
  private long nextTickNs;
  private boolean left;

  private TcpTransport(Mesh mesh, Listener listener, Exchange exchange) {
    this.mesh = mesh;
    this.listener = listener;
    this.exchange = exchange;
    this.tickNs = mesh.timeout.toNanos() / Mesh.TICKS_PER_TIMEOUT;
    this.nextTickNs = System.nanoTime() + tickNs;
    listener.start(mesh);
  }

  /** Listens, and learns where the others do. Every rank must call this. */
  public static Transport open(Bootstrap bootstrap, Exchange exchange) throws IOException {
    if (Runtime.version().feature() == 24) {
      // This JDK warns of sun.misc.Unsafe, which Netty stops using by itself only from 25.
      System.getProperties().putIfAbsent("io.netty.noUnsafe", "true");
    }
    Duration timeout =
        Duration.ofSeconds(
            bootstrap.environment().numericSetting("tcp.timeout", DEFAULT_TIMEOUT_S));
    InetAddress own = OwnAddress.choose(bootstrap);
    SecureRandom random = new SecureRandom();
    CallerDrivenLoop loop = new CallerDrivenLoop();
    try {
      Listener listener = new Listener(loop, own);
      String secret = bootstrap.rank() == 0 ? JobSecret.invent(random) : "";
      AddressBook addresses =
          new AddressBook(
              exchange.allGather(
                  new BusinessCard(new InetSocketAddress(own, listener.port()), secret).toWord()));
      JobSecret shared = addresses.cardOf(0).jobSecret(random);
      // If some rank uses another transport, the one before it finds out here.
      addresses.cardOf((bootstrap.rank() + 1) % addresses.size());
      return new TcpTransport(
          new Mesh(loop, bootstrap.rank(), addresses, shared, timeout), listener, exchange);
    } catch (IOException | RuntimeException e) {
      loop.shutdown();
      throw e;
    }
  }

  @Override
  public String name() {
    return "tcp";
  }

  @Override
  public int rank() {
    return mesh.rank;
  }

  @Override
  public int ranks() {
    return mesh.addresses.size();
  }

  @Override
  public boolean trySend(int peer, int tag, byte[] bytes, int offset, int length) {
    return left || mesh.link(peer).trySend(tag, ByteBuffer.wrap(bytes), offset, length);
  }

  @Override
  public boolean trySendBlock(int peer, int tag, Block block, int length) {
    return left || mesh.link(peer).trySend(tag, block.bytes(), 0, length);
  }

  @Override
  public void watch(int peer) {
    mesh.link(peer);
  }

  @Override
  public boolean isLinkedTo(int peer) {
    return mesh.isLinkedTo(peer);
  }

  @Override
  public int poll(Receiver receiver) {
    if (left) {
      return 0;
    }
    long nowNs = System.nanoTime();
    if (nowNs - nextTickNs >= 0) {
      nextTickNs = nowNs + tickNs;
      listener.tick();
      mesh.links.forEach(Link::tick);
    }
    return mesh.poll(receiver);
  }

  @Override
  public boolean hasPendingSends() {
    return !left && !mesh.backlogged.isEmpty();
  }

  /** Waits for each peer to hang up, since closing a socket with unread input loses its output. */
  @Override
  public void close() {
    if (left) {
      return;
    }
    try {
      while (!mesh.haveAllLinksEnded()) {
        mesh.links.forEach(Link::sayGoodbye);
        if (poll(Discard.ALL) == 0) {
          LockSupport.parkNanos(CLOSING_PAUSE_NS);
        }
      }
    } finally {
      abort();
    }
    exchange.finish();
  }

  /** Waits briefly for the peers to hang up, so that the failure notice is not lost. */
  @Override
  public void abort() {
    if (left) {
      return;
    }
    left = true;
    try {
      listener.close();
      mesh.links.forEach(Link::hangUp);
      long deadlineNs = System.nanoTime() + LONGEST_ABORT_NS;
      while (!mesh.haveAllLinksEnded() && System.nanoTime() - deadlineNs < 0) {
        if (mesh.poll(Discard.ALL) == 0 && !mesh.haveAllLinksEnded()) {
          LockSupport.parkNanos(CLOSING_PAUSE_NS);
        }
      }
    } catch (RuntimeException | Error e) {
      // Most likely the error that this rank is leaving for, which the caller is to report.
    } finally {
      mesh.loop.shutdown();
    }
  }
}

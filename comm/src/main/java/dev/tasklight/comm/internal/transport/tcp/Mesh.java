package dev.tasklight.comm.internal.transport.tcp;

import dev.tasklight.comm.internal.transport.Discard;
import dev.tasklight.comm.internal.transport.Transport;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One rank's links, made as they are needed, and what they have in common. */
final class Mesh {
  static final int TICKS_PER_TIMEOUT = 20;

  private record Loss(int peer, String reason) {}

  final CallerDrivenLoop loop;
  final int rank;
  final List<InetSocketAddress> addresses;
  private final JobSecret secret;
  final Duration timeout;
  private final @Nullable Link[] linkOfPeer;
  final List<Link> links = new ArrayList<>();
  private final Set<Integer> linkedPeers = ConcurrentHashMap.newKeySet();

  /** The peers whose links have bytes that the socket has not yet taken. */
  final BitSet backlogged = new BitSet();

  private final Queue<Loss> losses = new ArrayDeque<>();
  private Transport.Receiver receiver = Discard.ALL;
  private int delivered;

  Mesh(
      CallerDrivenLoop loop,
      int rank,
      List<InetSocketAddress> addresses,
      JobSecret secret,
      Duration timeout) {
    this.loop = loop;
    this.rank = rank;
    this.addresses = addresses;
    this.secret = secret;
    this.timeout = timeout;
    this.linkOfPeer = new Link[addresses.size()];
  }

  Handshake newHandshake() {
    return new Handshake(secret, rank);
  }

  Link link(int peer) {
    Link link = linkOfPeer[peer];
    if (link == null) {
      link = new Link(this, peer);
      linkOfPeer[peer] = link;
      links.add(link);
      linkedPeers.add(peer);
    }
    return link;
  }

  /** The one method that any thread may call at any time. */
  boolean isLinkedTo(int peer) {
    return linkedPeers.contains(peer);
  }

  boolean haveAllLinksEnded() {
    return links.stream().allMatch(Link::hasEnded);
  }

  int poll(Transport.Receiver to) {
    receiver = to;
    delivered = 0;
    loop.runNow();
    for (int peer = backlogged.nextSetBit(0); peer >= 0; peer = backlogged.nextSetBit(peer + 1)) {
      link(peer).flush();
      backlogged.set(peer, link(peer).hasPendingSends());
    }
    for (Loss loss; (loss = losses.poll()) != null; ) {
      to.onPeerLost(loss.peer(), loss.reason());
    }
    return delivered;
  }

  void deliver(int peer, int tag, ByteBuffer frame) {
    delivered++;
    receiver.onFrame(peer, tag, frame);
  }

  /** Kept for the next poll, since a link can also fail inside a send. */
  void onLost(int peer, String reason) {
    losses.add(new Loss(peer, reason));
  }
}

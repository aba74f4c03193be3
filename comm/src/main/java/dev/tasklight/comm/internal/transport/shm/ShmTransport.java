package dev.tasklight.comm.internal.transport.shm;

import dev.tasklight.comm.internal.transport.Block;
import dev.tasklight.comm.internal.transport.Bootstrap;
import dev.tasklight.comm.internal.transport.Discard;
import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.TransportException;
import dev.tasklight.trace.internal.support.Log;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries frames through shared memory where it can, and otherwise over the network: the transport
 * that it wraps, which also reports lost peers. Each direction of a pair moves over by itself, at
 * its first frame, and nothing waits for that.
 *
 * <pre>
 * sender                         receiver
 *   OFFER  its file's address  ->  maps the file, or stays silent if it cannot
 *                              <-  ACCEPT
 *   SWITCH a ring's number     ->  starts reading that ring
 * </pre>
 *
 * <p>No frame follows a SWITCH over the network, so the order of frames is kept.
 */
public final class ShmTransport implements Transport {
  private static final Path DIRECTORY = Path.of("/dev/shm");
  private static final int HANDSHAKE_TAG = MAX_TAG + 1;
  private static final byte OFFER = 0;
  private static final byte ACCEPT = 1;
  private static final byte SWITCH = 2;

  /** How often the network is polled while no peer uses it. A poll can cost as much as a hop. */
  private static final long QUIET_NETWORK_NS = 50_000;

  private static final int MOST_POLLS_PER_CLOCK_READ = 8;

  /** What is known of a rank that this one has talked to. */
  private static final class Peer {
    final int rank;
    volatile Lane.@Nullable Out out;
    Lane.@Nullable In in;
    @Nullable SharedFile file;
    boolean greeted;
    boolean heard;
    boolean owedAccept;
    boolean owedSwitch;
    boolean lost;

    Peer(int rank) {
      this.rank = rank;
    }
  }

  private final Transport network;
  private final boolean enabled;
  private final SharedFile.@Nullable Own own;
  private final @Nullable Peer[] peers;
  private final Lane.Out[] copyUsers;
  private final List<Peer> owed = new ArrayList<>();
  private final FromNetwork fromNetwork = new FromNetwork();

  @SuppressWarnings("AvoidVolatileArray") // Each array is complete before it is stored here.
  private volatile Lane.In[] lanes = {};

  private int ringsUsed;

  /** The directions of pairs whose frames use the network, plus one if the job spans hosts. */
  private int networkUsers;

  private long networkPolledNs = System.nanoTime();
  private int pollsPerClockRead = 1;
  private int skippedPolls;
  private boolean left;

  ShmTransport(Transport network, Bootstrap bootstrap, Path directory) {
    this.network = network;
    enabled = isEnabled(bootstrap.environment()) && bootstrap.localRanks() > 1;
    own = enabled ? createFile(bootstrap, directory) : null;
    peers = new Peer[network.ranks()];
    copyUsers = new Lane.Out[own == null ? 0 : own.file().layout.copyBlocks()];
    networkUsers = enabled && bootstrap.isOnOneHost() ? 0 : 1;
  }

  /** Wraps the transport even where shared memory is off, since a peer may still offer its own. */
  public static Transport over(Transport network, Bootstrap bootstrap) {
    return new ShmTransport(network, bootstrap, DIRECTORY);
  }

  /** Reads {@code TASKLIGHT_SHM}, and throws an IllegalArgumentException if it makes no sense. */
  public static boolean isEnabled(Environment environment) {
    String setting = environment.setting("shm").orElse("on");
    if (!setting.equals("on") && !setting.equals("off")) {
      throw new IllegalArgumentException("TASKLIGHT_SHM must be on or off, not '" + setting + "'");
    }
    return setting.equals("on");
  }

  private SharedFile.@Nullable Own createFile(Bootstrap bootstrap, Path directory) {
    try {
      return SharedFile.create(directory, bootstrap.localRanks());
    } catch (IOException e) {
      if (bootstrap.rank() % bootstrap.localRanks() == 0) { // About one rank on each host.
        Log.warn(
            ("rank "
                    + bootstrap.rank()
                    + " sends over "
                    + network.name()
                    + " alone, without shared memory: ")
                + (e instanceof FileSystemException ? e.toString() : e.getMessage()));
      }
      return null;
    }
  }

  @Override
  public boolean sendsThroughMemoryTo(int rank) {
    Peer peer = peers[rank];
    return peer != null && peer.out != null;
  }

  @Override
  public boolean trySendAtOnce(int rank, int tag, byte[] bytes, int length) {
    Peer peer = peers[rank];
    Lane.Out out = peer == null ? null : peer.out;
    return out != null && out.trySendInRing(tag, bytes, 0, length);
  }

  @Override
  public boolean mayHaveArrivals() {
    for (Lane.In lane : lanes) {
      if (lane.mayHaveFrame()) {
        return true;
      }
    }
    return networkUsers > 0;
  }

  @Override
  public String name() {
    return network.name();
  }

  @Override
  public int rank() {
    return network.rank();
  }

  @Override
  public int ranks() {
    return peers.length;
  }

  @Override
  public boolean trySend(int rank, int tag, byte[] bytes, int offset, int length) {
    Peer peer = peer(rank);
    if (peer.out != null) {
      return left || peer.lost || peer.out.trySend(tag, bytes, offset, length);
    }
    return greet(peer) && network.trySend(rank, tag, bytes, offset, length);
  }

  @Override
  public @Nullable Block claim() {
    if (own == null) {
      return network.claim();
    }
    // The lowest free block is the likeliest to be in a cache.
    SharedBlock[] blocks = own.file().blocks;
    for (int block = copyUsers.length; block < blocks.length; block++) {
      if (blocks[block].tryClaim()) {
        return blocks[block];
      }
    }
    return null;
  }

  @Override
  public boolean trySendBlock(int rank, int tag, Block block, int length) {
    Peer peer = peer(rank);
    if (peer.out != null) {
      return left || peer.lost || peer.out.tryLend(tag, (SharedBlock) block, length);
    }
    return greet(peer) && network.trySendBlock(rank, tag, block, length);
  }

  @Override
  public void watch(int peer) {
    network.watch(peer);
  }

  @Override
  public boolean isLinkedTo(int peer) {
    return network.isLinkedTo(peer);
  }

  @Override
  public int poll(Receiver receiver) {
    if (left) {
      return 0;
    }
    int frames = 0;
    for (Lane.In lane : lanes) {
      frames += lane.poll(receiver);
    }
    return isNetworkDue(frames) ? frames + pollNetwork(receiver) : frames;
  }

  @Override
  public boolean hasPendingSends() {
    return network.hasPendingSends();
  }

  /** What is in the rings stays readable, since the peers have mapped them. */
  @Override
  public void close() {
    try {
      network.close();
    } finally {
      leave();
    }
  }

  @Override
  public void abort() {
    try {
      network.abort();
    } finally {
      leave();
    }
  }

  private void leave() {
    left = true;
    try {
      if (own != null) {
        own.channel().close();
      }
    } catch (IOException e) {
      throw new TransportException("cannot close the file of shared memory: " + e, e);
    }
  }

  private Peer peer(int rank) {
    Peer peer = peers[rank];
    if (peer == null) {
      peer = new Peer(rank);
      peers[rank] = peer;
    }
    return peer;
  }

  /** Offers our file before the first frame. Returns false if the network has no room for that. */
  private boolean greet(Peer peer) {
    if (!peer.greeted && (own == null || tell(peer, OFFER, own.address().array()))) {
      peer.greeted = true;
      networkUsers++;
    }
    return peer.greeted;
  }

  private boolean tell(Peer peer, byte step, byte[] details) {
    byte[] frame = ByteBuffer.allocate(1 + details.length).put(step).put(details).array();
    return network.trySend(peer.rank, HANDSHAKE_TAG, frame, 0, frame.length);
  }

  private boolean isNetworkDue(int frames) {
    if (networkUsers > 0) {
      // What the rings brought need not wait for the network's poll, if that is skipped only once.
      skippedPolls = frames > 0 && skippedPolls == 0 ? 1 : 0;
      return skippedPolls == 0;
    } else if (++skippedPolls < pollsPerClockRead) {
      return false;
    }
    skippedPolls = 0;
    long nowNs = System.nanoTime();
    if (nowNs - networkPolledNs < QUIET_NETWORK_NS) {
      pollsPerClockRead = Math.min(MOST_POLLS_PER_CLOCK_READ, 2 * pollsPerClockRead);
      return false;
    }
    pollsPerClockRead = 1;
    networkPolledNs = nowNs;
    return true;
  }

  private int pollNetwork(Receiver receiver) {
    fromNetwork.receiver = receiver;
    fromNetwork.frames = 0;
    network.poll(fromNetwork);
    if (!owed.isEmpty()) {
      owed.removeIf(this::answer);
    }
    return fromNetwork.frames;
  }

  /** Sends the steps of the handshake that a peer is owed. Returns whether all have left. */
  private boolean answer(Peer peer) {
    if (peer.owedAccept && tell(peer, ACCEPT, new byte[0])) {
      peer.owedAccept = false;
    }
    // A launcher that counted too few ranks on this host leaves the last peers on the network.
    peer.owedSwitch &= own != null && ringsUsed < own.file().layout.rings();
    if (peer.owedSwitch
        && tell(peer, SWITCH, ByteBuffer.allocate(Integer.BYTES).putInt(ringsUsed).array())) {
      peer.owedSwitch = false;
      peer.out = new Lane.Out(Objects.requireNonNull(own).file(), ringsUsed++, copyUsers);
      networkUsers--;
    }
    return !peer.owedAccept && !peer.owedSwitch;
  }

  /** Takes the handshake out of what the network delivers, and passes on the rest. */
  private final class FromNetwork implements Receiver {
    Receiver receiver = Discard.ALL;
    int frames;

    @Override
    public void onFrame(int rank, int tag, ByteBuffer frame) {
      if (tag == HANDSHAKE_TAG) {
        shakeHands(peer(rank), frame);
      } else {
        noteFrame(rank);
        receiver.onFrame(rank, tag, frame);
      }
    }

    @Override
    public void onBlock(int rank, int tag, Block block, int length) {
      noteFrame(rank);
      receiver.onBlock(rank, tag, block, length);
    }

    @Override
    public void onPeerLost(int rank, String reason) {
      Peer peer = peer(rank);
      peer.lost = true;
      // Its last frames may say why it left. One that is only silent may still write, so stop
      // there.
      for (int turn = 0; peer.in != null && turn < Lane.In.POLLS_TO_EMPTY; turn++) {
        frames += peer.in.poll(receiver);
      }
      lanes = Arrays.stream(lanes).filter(lane -> lane != peer.in).toArray(Lane.In[]::new);
      if (peer.out != null) {
        peer.out.abandon();
      }
      receiver.onPeerLost(rank, reason);
    }

    private void noteFrame(int rank) {
      frames++;
      noteHeard(peer(rank));
    }

    private void noteHeard(Peer peer) {
      if (!peer.heard) {
        peer.heard = true;
        networkUsers++;
      }
    }

    private void shakeHands(Peer peer, ByteBuffer frame) {
      byte step = frame.get();
      if (step == OFFER) {
        noteHeard(peer);
        peer.file = enabled ? SharedFile.attach(frame).orElse(null) : null;
        peer.owedAccept = peer.file != null;
        owed.add(peer);
      } else if (step == ACCEPT) {
        peer.owedSwitch = true;
        owed.add(peer);
      } else {
        peer.in = new Lane.In(peer.rank, Objects.requireNonNull(peer.file), frame.getInt());
        Lane.In[] more = Arrays.copyOf(lanes, lanes.length + 1);
        more[more.length - 1] = peer.in;
        lanes = more;
        networkUsers--;
      }
    }
  }
}

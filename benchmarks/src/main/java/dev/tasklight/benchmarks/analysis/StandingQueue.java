package dev.tasklight.benchmarks.analysis;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Runs a command while a fixed number of packets go round on loopback. Behind a rate limit they
 * form a queue of constant length, which delays all other traffic as a long link would; unlike
 * {@code netem}, that works on any kernel. Prints the packets' median trip as {@code latency_ns}.
 */
public final class StandingQueue {
  private static final int PACKETS = 20;
  private static final int PACKET_BYTES = 1000;

  private StandingQueue() {}

  public static void main(String[] command) throws IOException, InterruptedException {
    List<Long> tripsNs = new ArrayList<>();
    Process job = new ProcessBuilder(command).inheritIO().start();
    try (DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      socket.setSoTimeout(5000);
      ByteBuffer stamp = ByteBuffer.allocate(PACKET_BYTES);
      DatagramPacket packet =
          new DatagramPacket(stamp.array(), PACKET_BYTES, socket.getLocalSocketAddress());
      for (int sent = 0; job.isAlive(); sent++) {
        if (sent >= PACKETS) {
          socket.receive(packet);
          tripsNs.add(System.nanoTime() - stamp.getLong(0));
        }
        stamp.putLong(0, System.nanoTime());
        socket.send(packet);
      }
    } finally {
      job.destroy();
    }
    Collections.sort(tripsNs);
    System.out.println("latency_ns: " + tripsNs.get(tripsNs.size() / 2));
    System.exit(job.waitFor());
  }
}

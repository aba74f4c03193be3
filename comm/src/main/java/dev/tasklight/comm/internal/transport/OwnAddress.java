package dev.tasklight.comm.internal.transport;

import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chooses the one address that a rank listens on. */
public final class OwnAddress {
  /** Strict, since the JDK would look anything else up as a name. */
  private static final String OCTET = "(?:25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])";

  private static final Pattern SUBNET =
      Pattern.compile(
          "((?:" + OCTET + "\\.){3}" + OCTET + "|[0-9a-fA-F]*:[0-9a-fA-F:]+)(?:/([0-9]{1,3}))?");

  /** Bridges to a host's own containers, whose addresses mean nothing to other hosts. */
  private static final Pattern HOST_ONLY = Pattern.compile("(docker|virbr|br-|cni|podman).*");

  private record Candidate(String device, InetAddress address) {
    @Override
    public String toString() {
      return device + " " + address.getHostAddress();
    }
  }

  private OwnAddress() {}

  /** Loopback if the job is on one host; else what the user named, or the host's main address. */
  public static InetAddress choose(Bootstrap bootstrap) throws IOException {
    if (bootstrap.isOnOneHost()) {
      return InetAddress.getLoopbackAddress();
    }
    List<Candidate> all = candidates();
    Optional<String> wanted = bootstrap.environment().setting("tcp.interface");
    if (wanted.isEmpty()) {
      return mainAddress(all);
    }
    for (String item : wanted.get().split(",", -1)) {
      for (Candidate candidate : all) {
        if (candidate.device().equals(item.strip())
            || isInSubnet(candidate.address(), item.strip())) {
          return candidate.address();
        }
      }
    }
    throw new IOException(
        "TASKLIGHT_TCP_INTERFACE is '" + wanted.get() + "', but this host has only " + all);
  }

  static boolean isInSubnet(InetAddress address, String subnet) throws UnknownHostException {
    Matcher parts = SUBNET.matcher(subnet);
    if (!parts.matches()) {
      return false;
    }
    byte[] network = InetAddress.getByName(parts.group(1)).getAddress();
    int bits = Byte.SIZE * network.length;
    int prefix = parts.group(2) == null ? bits : Integer.parseInt(parts.group(2));
    BigInteger difference = new BigInteger(1, network).xor(new BigInteger(1, address.getAddress()));
    return network.length == address.getAddress().length && difference.bitLength() <= bits - prefix;
  }

  private static InetAddress mainAddress(List<Candidate> all) throws IOException {
    List<InetAddress> outward =
        all.stream()
            .filter(candidate -> !HOST_ONLY.matcher(candidate.device()).matches())
            .map(Candidate::address)
            .filter(address -> !address.isLoopbackAddress())
            .toList();
    if (outward.isEmpty()) {
      throw new IOException(
          "the job spans hosts, but this one has only "
              + all
              + "; choose in TASKLIGHT_TCP_INTERFACE");
    }
    return outward.size() == 1
        ? outward.get(0)
        : addressOfHostName().filter(outward::contains).orElse(outward.get(0));
  }

  private static Optional<InetAddress> addressOfHostName() {
    try {
      return Optional.of(InetAddress.getLocalHost());
    } catch (UnknownHostException e) {
      return Optional.empty();
    }
  }

  /** IPv4 first, and otherwise in the kernel's order. */
  private static List<Candidate> candidates() throws SocketException {
    List<NetworkInterface> devices = Collections.list(NetworkInterface.getNetworkInterfaces());
    devices.sort(Comparator.comparingInt(NetworkInterface::getIndex));
    List<Candidate> candidates = new ArrayList<>();
    for (NetworkInterface device : devices) {
      for (InetAddress address : Collections.list(device.getInetAddresses())) {
        if (device.isUp() && !address.isLinkLocalAddress()) {
          candidates.add(new Candidate(device.getName(), address));
        }
      }
    }
    candidates.sort(Comparator.comparingInt(candidate -> candidate.address().getAddress().length));
    return candidates;
  }
}

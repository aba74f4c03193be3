package dev.tasklight.comm.internal.transport.tcp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.AbstractList;
import java.util.List;

/** Where each rank listens. A rank's word is read only when it is needed, as that is a look-up. */
final class AddressBook extends AbstractList<InetSocketAddress> {
  private final List<String> words;

  AddressBook(List<String> words) {
    this.words = words;
  }

  BusinessCard cardOf(int rank) throws IOException {
    try {
      return BusinessCard.parse(words.get(rank));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public InetSocketAddress get(int rank) {
    try {
      return cardOf(rank).address();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  @Override
  public int size() {
    return words.size();
  }
}

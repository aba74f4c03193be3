package dev.tasklight.analysis.internal.export.otf2;

import com.sun.jna.CallbackReference;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.LongByReference;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An archive that is open for writing, with the native memory and callbacks that it holds on to.
 */
final class Otf2Archive implements Closeable {
  private static final byte WRITE = 0;
  private static final byte POSIX = 1;
  private static final byte UNCOMPRESSED = 1;
  private static final long EVENT_CHUNK_BYTES = 256 << 10;
  private static final long DEFINITION_CHUNK_BYTES = 4 << 20;

  final LibOtf2 lib;
  final Pointer attributes;
  private final Pointer archive;
  private final Map<Long, Pointer> writers = new HashMap<>();
  private final Map<Long, Long> eventCounts = new HashMap<>();
  private final Map<Pointer, Memory> chunks = new HashMap<>();
  private final Memory callbacks = new Memory(4L * Native.POINTER_SIZE);
  private final LibOtf2.PreFlush agree = (user, type, location, caller, last) -> 1;

  // One chunk for each buffer. Left to itself, the library holds 128 MiB for every location.
  private final LibOtf2.Allocate allocate =
      (user, type, location, buffer, bytes) ->
          chunks.containsKey(buffer)
              ? null
              : chunks.computeIfAbsent(buffer, fresh -> new Memory(bytes));
  private final LibOtf2.FreeAll free =
      (user, type, location, buffer, last) ->
          Optional.ofNullable(chunks.remove(buffer)).ifPresent(Memory::close);

  Otf2Archive(LibOtf2 lib, Path directory, String name) throws IOException {
    this.lib = lib;
    archive =
        check(
            lib.Archive_Open(
                directory.toString(),
                name,
                WRITE,
                EVENT_CHUNK_BYTES,
                DEFINITION_CHUNK_BYTES,
                POSIX,
                UNCOMPRESSED));
    attributes = check(lib.AttributeList_New());
    // Two structs in a row: {pre-flush, post-flush} and {allocate, free all}.
    long word = Native.POINTER_SIZE;
    callbacks.clear();
    callbacks.setPointer(0, CallbackReference.getFunctionPointer(agree));
    callbacks.setPointer(2 * word, CallbackReference.getFunctionPointer(allocate));
    callbacks.setPointer(3 * word, CallbackReference.getFunctionPointer(free));
    check(lib.Archive_SetFlushCallbacks(archive, callbacks, null));
    check(lib.Archive_SetMemoryCallbacks(archive, callbacks.share(2 * word), null));
    check(lib.Archive_SetSerialCollectiveCallbacks(archive));
    check(lib.Archive_SetCreator(archive, "Tasklight"));
    check(lib.Archive_OpenEvtFiles(archive));
    check(lib.Archive_OpenDefFiles(archive));
  }

  Pointer definitions() throws IOException {
    return check(lib.Archive_GetGlobalDefWriter(archive));
  }

  Pointer events(long location) throws IOException {
    Pointer writer = writers.get(location);
    if (writer == null) {
      writer = check(lib.Archive_GetEvtWriter(archive, location));
      writers.put(location, writer);
    }
    return writer;
  }

  /**
   * Ends a location unless it has ended, and returns how many events it has. Readers expect an
   * event file and a definition file for each.
   */
  long finishLocation(long location) throws IOException {
    Long count = eventCounts.get(location);
    if (count == null) {
      LongByReference written = new LongByReference();
      check(lib.EvtWriter_GetNumberOfEvents(events(location), written));
      check(lib.Archive_CloseEvtWriter(archive, events(location)));
      writers.remove(location);
      check(
          lib.Archive_CloseDefWriter(archive, check(lib.Archive_GetDefWriter(archive, location))));
      count = written.getValue();
      eventCounts.put(location, count);
    }
    return count;
  }

  void closeLocationFiles() throws IOException {
    check(lib.Archive_CloseEvtFiles(archive));
    check(lib.Archive_CloseDefFiles(archive));
  }

  void check(int code) throws IOException {
    if (code != 0) {
      throw new IOException(
          "libotf2 could not write the archive: " + lib.Error_GetDescription(code));
    }
  }

  private static Pointer check(@Nullable Pointer handle) throws IOException {
    if (handle == null) {
      throw new IOException("libotf2 could not write the archive");
    }
    return handle;
  }

  @Override
  public void close() throws IOException {
    try {
      check(lib.AttributeList_Delete(attributes));
      check(lib.Archive_Close(archive));
    } finally {
      callbacks.close();
    }
  }
}

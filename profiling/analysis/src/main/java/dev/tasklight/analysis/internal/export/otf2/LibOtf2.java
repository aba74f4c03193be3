package dev.tasklight.analysis.internal.export.otf2;

import com.sun.jna.Callback;
import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.LongByReference;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of libotf2 3 that writes archives. Each call returns 0 or an error code. */
@SuppressWarnings("checkstyle:MethodName") // The library's names, less their OTF2_.
interface LibOtf2 extends Library {
  /** Names the library's file, if it is not where the system looks. */
  String VARIABLE = "TASKLIGHT_OTF2_LIBRARY";

  int UNDEFINED = -1;

  static LibOtf2 load() throws IOException {
    String chosen = System.getenv().getOrDefault(VARIABLE, "");
    List<String> names =
        chosen.isEmpty()
            ? List.of("libopen-trace-format2.so.10", "libotf2.so.10")
            : List.of(chosen);
    FunctionMapper prefix = (library, method) -> "OTF2_" + method.getName();
    Map<String, Object> options =
        Map.of(OPTION_FUNCTION_MAPPER, prefix, OPTION_STRING_ENCODING, "UTF-8");
    LinkageError last = null;
    for (String name : names) {
      try {
        return Native.load(name, LibOtf2.class, options);
      } catch (LinkageError e) {
        last = e;
      }
    }
    throw new IOException(
        String.format(
            "OTF2 is written by libotf2 3, and %s could not be loaded: install it (on Debian, "
                + "otf2-tools), or set %s to its path",
            String.join(" or ", names), VARIABLE),
        last);
  }

  /** Asked before a buffer is written out; 1 agrees. */
  interface PreFlush extends Callback {
    byte invoke(Pointer user, byte fileType, long location, Pointer caller, byte last);
  }

  /** Gives a buffer one more chunk, or null to have it flushed. */
  interface Allocate extends Callback {
    @Nullable Pointer invoke(
        Pointer user, byte fileType, long location, Pointer buffer, long bytes);
  }

  /** Takes back all chunks of a buffer. */
  interface FreeAll extends Callback {
    void invoke(Pointer user, byte fileType, long location, Pointer buffer, byte last);
  }

  String Error_GetDescription(int code);

  @Nullable Pointer Archive_Open(
      String directory,
      String name,
      byte mode,
      long eventChunk,
      long definitionChunk,
      byte substrate,
      byte compression);

  int Archive_SetFlushCallbacks(Pointer archive, Pointer callbacks, @Nullable Pointer user);

  int Archive_SetMemoryCallbacks(Pointer archive, Pointer callbacks, @Nullable Pointer user);

  int Archive_SetSerialCollectiveCallbacks(Pointer archive);

  int Archive_SetCreator(Pointer archive, String creator);

  int Archive_OpenEvtFiles(Pointer archive);

  int Archive_CloseEvtFiles(Pointer archive);

  int Archive_OpenDefFiles(Pointer archive);

  int Archive_CloseDefFiles(Pointer archive);

  @Nullable Pointer Archive_GetEvtWriter(Pointer archive, long location);

  int Archive_CloseEvtWriter(Pointer archive, Pointer writer);

  @Nullable Pointer Archive_GetDefWriter(Pointer archive, long location);

  int Archive_CloseDefWriter(Pointer archive, Pointer writer);

  @Nullable Pointer Archive_GetGlobalDefWriter(Pointer archive);

  int Archive_Close(Pointer archive);

  @Nullable Pointer AttributeList_New();

  int AttributeList_Delete(Pointer list);

  int AttributeList_AddInt64(Pointer list, int attribute, long value);

  int AttributeList_AddDouble(Pointer list, int attribute, double value);

  int AttributeList_AddStringRef(Pointer list, int attribute, int string);

  int EvtWriter_Enter(Pointer writer, Pointer attributes, long time, int region);

  int EvtWriter_Leave(Pointer writer, Pointer attributes, long time, int region);

  int EvtWriter_MpiSend(
      Pointer writer,
      Pointer attributes,
      long time,
      int receiver,
      int communicator,
      int tag,
      long bytes);

  int EvtWriter_MpiRecv(
      Pointer writer,
      Pointer attributes,
      long time,
      int sender,
      int communicator,
      int tag,
      long bytes);

  int EvtWriter_Metric(
      Pointer writer,
      Pointer attributes,
      long time,
      int metric,
      byte count,
      byte[] types,
      double[] values);

  int EvtWriter_ParameterString(
      Pointer writer, Pointer attributes, long time, int parameter, int string);

  int EvtWriter_GetNumberOfEvents(Pointer writer, LongByReference count);

  int GlobalDefWriter_WriteClockProperties(
      Pointer writer, long ticksPerSecond, long offset, long length, long realTime);

  int GlobalDefWriter_WriteString(Pointer writer, int self, String text);

  int GlobalDefWriter_WriteAttribute(
      Pointer writer, int self, int name, int description, byte type);

  int GlobalDefWriter_WriteParameter(Pointer writer, int self, int name, byte type);

  int GlobalDefWriter_WriteSystemTreeNode(
      Pointer writer, int self, int name, int className, int parent);

  int GlobalDefWriter_WriteLocationGroup(
      Pointer writer, int self, int name, byte type, int node, int creator);

  int GlobalDefWriter_WriteLocation(
      Pointer writer, long self, int name, byte type, long events, int group);

  int GlobalDefWriter_WriteRegion(
      Pointer writer,
      int self,
      int name,
      int canonicalName,
      int description,
      byte role,
      byte paradigm,
      int flags,
      int file,
      int firstLine,
      int lastLine);

  int GlobalDefWriter_WriteGroup(
      Pointer writer,
      int self,
      int name,
      byte type,
      byte paradigm,
      int flags,
      int count,
      long[] members);

  int GlobalDefWriter_WriteComm(
      Pointer writer, int self, int name, int group, int parent, int flags);

  int GlobalDefWriter_WriteMetricMember(
      Pointer writer,
      int self,
      int name,
      int description,
      byte type,
      byte mode,
      byte valueType,
      byte base,
      long exponent,
      int unit);

  int GlobalDefWriter_WriteMetricClass(
      Pointer writer, int self, byte count, int[] members, byte occurrence, byte recorder);

  int GlobalDefWriter_WriteMetricInstance(
      Pointer writer, int self, int metricClass, long recorder, byte scopeType, long scope);
}

package dev.tasklight.analysis.internal.export.paje;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;

/** The kinds of line in a Paje file, with the numbers that StarPU gives them where it has them. */
enum PajeLine {
  CONTAINER_TYPE(1, "PajeDefineContainerType", "Alias Type Name"),
  EVENT_TYPE(2, "PajeDefineEventType", "Alias Type Name"),
  STATE_TYPE(3, "PajeDefineStateType", "Alias Type Name"),
  VARIABLE_TYPE(4, "PajeDefineVariableType", "Alias Type Name Color:color"),
  LINK_TYPE(5, "PajeDefineLinkType", "Alias Type StartContainerType EndContainerType Name"),
  VALUE(6, "PajeDefineEntityValue", "Alias Type Name Color:color"),
  CREATE(7, "PajeCreateContainer", "Time:date Alias Type Container Name"),
  DESTROY(8, "PajeDestroyContainer", "Time:date Name Type"),
  EVENT(9, "PajeNewEvent", "Time:date Type Container Value"),
  SET_STATE(10, "PajeSetState", "Time:date Container Type Value"),
  PUSH_STATE(11, "PajePushState", "Time:date Container Type Value"),
  POP_STATE(12, "PajePopState", "Time:date Container Type"),
  SET_VARIABLE(13, "PajeSetVariable", "Time:date Container Type Value:double"),
  START_LINK(18, "PajeStartLink", "Time:date Type Container Value StartContainer Key"),
  END_LINK(19, "PajeEndLink", "Time:date Type Container Value EndContainer Key"),
  TASK_STATE(
      20,
      "PajeSetState",
      "Time:date Container Type Value Size Params Footprint Tag JobId SubmitOrder"
          + " Priority GFlop X Y Iteration Subiteration NumaNodes"),
  /** StarVZ reads the fields by position, and has no place for the priority. */
  STARVZ_TASK_STATE(
      20,
      "PajeSetState",
      "Time:date Container Type Value Size Params Footprint Tag JobId SubmitOrder"
          + " GFlop X Y Iteration Subiteration NumaNodes"),
  /** StarVZ's panels of concurrent messages drop a link that lacks any of the last four. */
  STARVZ_START_LINK(
      23,
      "PajeStartLink",
      "Time:date Type Container Value StartContainer Key MPITAG MPIType Priority Handle"),
  CONTEXT_STATE(
      21,
      "PajeSetState",
      "Time:date Container Type Value Size Params Footprint Tag JobId SubmitOrder");

  private final int number;
  private final String event;
  private final String fields;

  PajeLine(int number, String event, String fields) {
    this.number = number;
    this.event = event;
    this.fields = fields;
  }

  boolean isIn(Dialect dialect) {
    return switch (this) {
      case TASK_STATE, CONTEXT_STATE -> dialect == Dialect.STARPU;
      case STARVZ_TASK_STATE, STARVZ_START_LINK -> dialect == Dialect.STARVZ;
      default -> true;
    };
  }

  void define(Writer out) throws IOException {
    out.write("%EventDef " + event + " " + number + "\n");
    for (String field : fields.split(" ", -1)) {
      out.write(
          "%\t" + (field.contains(":") ? field.replace(':', '\t') : field + "\tstring") + "\n");
    }
    out.write("%EndEventDef\n");
  }

  /** Users' text must have been through {@link Dialect#quoted}. */
  void write(Writer out, Object... values) throws IOException {
    out.write(Integer.toString(number));
    for (Object value : values) {
      out.write('\t');
      out.write(value.toString());
    }
    out.write('\n');
  }

  static String milliseconds(long ns) {
    return BigDecimal.valueOf(Math.max(0, ns), 6).toPlainString();
  }
}

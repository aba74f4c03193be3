package dev.tasklight.benchmarks;

import dev.tasklight.benchmarks.Curve.Sample;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Draws efficiency against task size, as SVG. */
final class MetgChart {
  private static final int LEFT = 64;
  private static final int RIGHT = 690;
  private static final int TOP = 48;
  private static final int BOTTOM = 360;

  /** Told apart by dashes too, and readable with any kind of colour blindness. */
  private static final List<String> COLOURS = List.of("#0072b2", "#009e73", "#d55e00");

  private static final List<String> DASHES = List.of("none", "7 4", "2 3");

  private final StringBuilder svg = new StringBuilder();
  private final int firstDecade;
  private final int lastDecade;

  private MetgChart(Collection<Curve> curves) {
    var decades =
        curves.stream()
            .flatMap(curve -> curve.samples().stream())
            .mapToDouble(sample -> Math.log10(sample.micros()))
            .summaryStatistics();
    firstDecade = (int) Math.floor(decades.getMin());
    lastDecade = (int) Math.floor(decades.getMax()) + 1;
  }

  static void write(Path file, Map<String, Curve> curves) {
    try {
      if (!curves.isEmpty()) {
        Files.writeString(file, new MetgChart(curves.values()).draw(curves));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String draw(Map<String, Curve> curves) {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 720 410' font-family='sans-serif' font-size='13'>");
    add("<rect width='720' height='410' fill='white'/>");
    text(LEFT, 26, "start", "Share of each runtime's own peak rate: stencil_1d, width 2, 2 cores");
    drawAxes();
    int index = 0;
    for (var curve : curves.entrySet()) {
      drawCurve(index++, curve.getKey(), curve.getValue());
    }
    return svg + "</svg>\n";
  }

  private void drawAxes() {
    for (int decade = firstDecade; decade <= lastDecade; decade++) {
      double x = x(Math.pow(10, decade));
      add("<path d='M%.1f %dV%d' stroke='#ddd'/>", x, TOP, BOTTOM);
      text(x, BOTTOM + 18, "middle", Table.number(Math.pow(10, decade)));
    }
    for (int percent = 0; percent <= 100; percent += 25) {
      double y = y(percent / 100.0);
      add("<path d='M%d %.1fH%d' stroke='%s'/>", LEFT, y, RIGHT, percent == 50 ? "#555" : "#ddd");
      text(LEFT - 8, y + 4, "end", percent + "%");
    }
    text((LEFT + RIGHT) / 2.0, BOTTOM + 40, "middle", "mean task time (µs)");
  }

  private void drawCurve(int index, String name, Curve curve) {
    String colour = COLOURS.get(index);
    String pen =
        "fill='none' stroke-width='2' stroke='"
            + colour
            + "' stroke-dasharray='"
            + DASHES.get(index)
            + "'";
    StringJoiner points = new StringJoiner(" ");
    for (Sample sample : curve.samples()) {
      double x = x(sample.micros());
      double y = y(sample.efficiency());
      points.add(String.format(Locale.ROOT, "%.1f,%.1f", x, y));
      add("<circle cx='%.1f' cy='%.1f' r='3' fill='%s'/>", x, y, colour);
    }
    add("<polyline points='%s' %s/>", points, pen);
    int legendY = BOTTOM - 60 + 20 * index;
    add("<path d='M%d %dh30' %s/>", RIGHT - 250, legendY, pen);
    text(
        RIGHT - 212,
        legendY + 4,
        "start",
        name + ": METG " + Table.number(curve.metgMicros()) + " µs");
  }

  private double x(double micros) {
    return LEFT + (RIGHT - LEFT) * (Math.log10(micros) - firstDecade) / (lastDecade - firstDecade);
  }

  private static double y(double efficiency) {
    return BOTTOM - (BOTTOM - TOP) * efficiency;
  }

  private void text(double x, double y, String anchor, String text) {
    add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, text);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}

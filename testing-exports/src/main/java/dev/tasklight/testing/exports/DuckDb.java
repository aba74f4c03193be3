package dev.tasklight.testing.exports;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Reads tables and JSON with DuckDB. */
public final class DuckDb {
  private DuckDb() {}

  public static List<List<String>> query(String sql) throws SQLException {
    Properties offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", offline);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  public static String table(Path directory, String name, String format) {
    return " '" + directory.resolve(name + "." + format) + "' ";
  }

  static ReadBack tables(Path directory, String format) throws SQLException {
    ReadBack found = new ReadBack();
    String tasks = table(directory, "tasks", format);
    for (List<String> row : query("select template, duration_ns, key->>'name' from" + tasks)) {
      found.task(row.get(0), Long.parseLong(row.get(1)));
      found.texts.add(row.get(2));
    }
    query(
            "select name from"
                + table(directory, "regions", format)
                + "union select name from"
                + table(directory, "counters", format))
        .forEach(found.texts::addAll);
    long[] counts =
        numbers(
            "select count(send_ns), count(receive_ns), count(send_ns::bigint + receive_ns::bigint) from"
                + table(directory, "messages", format));
    found.hasDependencies = true;
    found.dependencies =
        numbers(
            "select count(*) from"
                + table(directory, "dependencies", format)
                + "d join"
                + tasks
                + "p on p.id = d.producer join"
                + tasks
                + "c on c.id = d.consumer")[0];
    return found.messages(counts[0], counts[1], counts[2]);
  }

  static ReadBack chrome(Path file) throws SQLException {
    ReadBack found = new ReadBack();
    String events =
        "with events as (select unnest(traceEvents) e from read_json('"
            + file
            + "', maximum_object_size=200000000, columns={traceEvents: "
            + "'struct(ph text, cat text, name text, id bigint, ts double, dur decimal(18,3), args json)[]'})) ";
    for (List<String> row :
        query(
            events + "select e.cat, e.name, (e.dur * 1000)::bigint, e.args->>'name' from events")) {
      if (row.get(0).equals("task")) {
        found.task(row.get(1), Long.parseLong(row.get(2)));
      }
      found.texts.addAll(row);
    }
    long[] counts =
        numbers(
            events
                + "select count(*) filter (e.name = 'send'), count(*) filter (e.name = 'receive'), count(*) filter (e.ph = 's'),"
                + " count(*) filter (e.ph = 'f'), count(distinct e.id) from events");
    assertThat(counts[2]).as("arrows").isEqualTo(counts[3]).isEqualTo(counts[4]);
    return found.messages(counts[0], counts[1], counts[2]);
  }

  static ReadBack hatchet(Path file) throws SQLException {
    ReadBack found = new ReadBack();
    String rows =
        "select n.kind, n.label, sum(r[3])::bigint, (sum(r[5]) * 1000000000)::bigint from (select r, nodes[r[1]::int + 1] n from (select unnest(data) r, nodes from read_json('"
            + file
            + "', columns={data: 'decimal(38,9)[][]', nodes: 'struct(label text, kind text)[]'}))) group by all";
    for (List<String> row : query(rows)) {
      found.texts.add(row.get(1));
      // A profile has only sums, so the first call gets all the time.
      for (int call = 0; row.get(0).equals("task") && call < Long.parseLong(row.get(2)); call++) {
        found.task(row.get(1), call == 0 ? Long.parseLong(row.get(3)) : 0);
      }
    }
    return found;
  }

  private static long[] numbers(String sql) throws SQLException {
    return query(sql).get(0).stream().mapToLong(Long::parseLong).toArray();
  }
}

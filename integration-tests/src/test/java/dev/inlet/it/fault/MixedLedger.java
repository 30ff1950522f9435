package dev.inlet.it.fault;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.fault.MixedSources.Message;
import dev.inlet.it.fault.MixedSources.Shape;
import dev.inlet.it.fault.MixedSources.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds the datasets of {@code mixed-pipeline.sql} against the messages that were sent. */
final class MixedLedger {
  /** The id is the first number in a message, and the only one in a late row. */
  private static final Pattern ID = Pattern.compile("(?:bad-|\":)(\\d+)");

  private static final int WINDOW_SECONDS = 10;

  /** What a DELETE has been asked to erase, and what one has said that it erased. */
  final Set<Long> condemned = ConcurrentHashMap.newKeySet();

  final Set<Long> erased = ConcurrentHashMap.newKeySet();

  private final Map<String, Set<Long>> seen = new ConcurrentHashMap<>();
  private final Path database;
  private final MixedSources sources;

  MixedLedger(Path warehouse, MixedSources sources) {
    database = warehouse.resolve("default_database.db");
    this.sources = sources;
  }

  Set<Long> seenIn(String table) {
    return seen.getOrDefault(table, Set.of());
  }

  private List<Message> sent(Predicate<Message> which) {
    return sources.sent.stream().filter(which).toList();
  }

  private static long number(Map<String, String> row, String column) {
    return Long.parseLong(row.get(column));
  }

  private static long idIn(Map<String, String> quarantined) {
    return Long.parseLong(
        ID.matcher(quarantined.get("payload")).results().findFirst().orElseThrow().group(1));
  }

  private static Set<Long> once(String table, Stream<Long> ids) {
    Set<Long> distinct = new HashSet<>();
    assertThat(ids.filter(id -> !distinct.add(id)).toList())
        .as("the repeats in %s", table)
        .isEmpty();
    return distinct;
  }

  private static <T> void assertSame(String what, Set<T> actual, Set<T> expected) {
    assertThat(expected.stream().filter(each -> !actual.contains(each)).toList())
        .as("missing from %s", what)
        .isEmpty();
    assertThat(actual.stream().filter(each -> !expected.contains(each)).toList())
        .as("not expected in %s", what)
        .isEmpty();
  }

  /**
   * Checks what a reader sees at any moment: no repeat, no row that goes, and no gap in a
   * partition.
   */
  synchronized void checkWhileRunning() throws IOException {
    for (String table : List.of("orders", "events", "copies")) {
      Set<Long> gone = table.equals("events") ? Set.copyOf(erased) : Set.of();
      Set<Long> ids =
          once(table, StoredRows.of(database, table).stream().map(row -> number(row, "id")));
      Predicate<Long> due =
          id -> !ids.contains(id) && !(table.equals("events") && condemned.contains(id));
      assertThat(seenIn(table).stream().filter(due).toList())
          .as("the rows that %s has lost", table)
          .isEmpty();
      assertThat(gone.stream().filter(ids::contains).toList())
          .as("the erased rows in %s", table)
          .isEmpty();
      for (int partition : List.of(0, 1)) {
        List<Long> inOrder =
            sent(
                    message ->
                        message.source() == (table.equals("orders") ? Source.PULSAR : Source.KAFKA)
                            && message.partition() == partition
                            && message.shape() != Shape.BAD
                            && message.shape() != Shape.MENDABLE)
                .stream()
                .map(Message::id)
                .toList();
        long last = inOrder.stream().filter(ids::contains).reduce(0L, Math::max);
        assertThat(inOrder.stream().filter(id -> id < last && due.test(id)).toList())
            .as("the gaps in %s", table)
            .isEmpty();
      }
      seen.put(table, ids);
    }
    assertThat(StoredRows.of(database, "report")).as("the materialized view").isNotEmpty();
  }

  /** Checks every row, once all datasets are up to date. */
  void checkAtRest() throws IOException {
    checkWhileRunning();
    List<Message> orders =
        sent(message -> message.source() == Source.PULSAR && message.shape() != Shape.BAD);
    assertSame("orders", rows("orders", "id", "k", "v"), values(orders));
    assertSame(
        "orders_quarantine",
        quarantined("orders"),
        ids(message -> message.source() == Source.PULSAR && message.shape() == Shape.BAD));
    Map<Long, Map<String, String>> byId =
        StoredRows.of(database, "orders").stream()
            .collect(Collectors.toMap(row -> number(row, "id"), row -> row));
    assertThat(orders.stream().filter(order -> order.shape() == Shape.NEW_FIELD))
        .as("new fields")
        .allMatch(order -> ("" + order.id()).equals(byId.get(order.id()).get(order.newField())));
    assertSame("totals", rows("totals", "k", "n", "ids"), totals(orders, Message::key));
    assertSame("versions", rows("versions", "k", "v", "__START_AT", "__END_AT"), versions(orders));

    Set<Long> waiting = quarantined("events");
    assertSame(
        "events_quarantine",
        waiting,
        ids(message -> message.source() != Source.PULSAR && message.shape() == Shape.BAD));
    List<Message> loaded =
        sent(message -> message.source() != Source.PULSAR && !waiting.contains(message.id()));
    List<Message> kept =
        loaded.stream()
            .filter(
                message ->
                    !condemned.contains(message.id()) || seenIn("events").contains(message.id()))
            .toList();
    assertSame("events", rows("events", "id", "k", "v"), values(kept));
    assertSame("copies", rows("copies", "id", "k", "v"), values(loaded));
    assertSame("report", rows("report", "k", "n", "ids"), totals(kept, Message::key));
    checkWindows();
  }

  /**
   * A message that is on time may still be overtaken by another partition's, but then it is
   * quarantined.
   */
  private void checkWindows() throws IOException {
    Set<Long> setAside = quarantined("windows");
    assertThat(setAside)
        .as("windows_quarantine")
        .containsAll(
            ids(
                message ->
                    message.source() == Source.KAFKA
                        && (message.shape() == Shape.BAD || message.shape() == Shape.LATE)));
    ToLongFunction<Message> window =
        message -> message.time().getEpochSecond() / WINDOW_SECONDS * WINDOW_SECONDS;
    List<Message> counted =
        sent(message -> message.source() == Source.KAFKA && !setAside.contains(message.id()));
    Set<List<Long>> stored = rows("windows", "second", "n", "ids");
    long closed = stored.stream().mapToLong(row -> row.get(0)).max().orElse(0);
    assertSame(
        "windows",
        stored,
        totals(
            counted.stream().filter(message -> window.applyAsLong(message) <= closed).toList(),
            window));
    assertThat(
            counted.stream().mapToLong(window).distinct().filter(start -> start > closed).count())
        .as("the open windows")
        .isLessThanOrEqualTo(3);
  }

  private Set<Long> quarantined(String table) throws IOException {
    return once(
        table + "_quarantine",
        StoredRows.of(database, table + "_quarantine").stream().map(MixedLedger::idIn));
  }

  private Set<Long> ids(Predicate<Message> which) {
    return sent(which).stream().map(Message::id).collect(Collectors.toSet());
  }

  /** Returns some columns of a table that has no two equal rows. NULL is -1. */
  private Set<List<Long>> rows(String table, String... columns) throws IOException {
    List<List<Long>> rows =
        StoredRows.of(database, table).stream()
            .map(
                row ->
                    Stream.of(columns)
                        .map(column -> Long.valueOf(row.getOrDefault(column, "-1")))
                        .toList())
            .toList();
    Set<List<Long>> distinct = new HashSet<>(rows);
    assertThat(rows.size())
        .as("the rows of %s, with its repeats", table)
        .isEqualTo(distinct.size());
    return distinct;
  }

  private static Set<List<Long>> values(List<Message> messages) {
    return messages.stream()
        .map(message -> List.of(message.id(), (long) message.key(), message.value()))
        .collect(Collectors.toSet());
  }

  private static Set<List<Long>> totals(List<Message> messages, ToLongFunction<Message> key) {
    return messages.stream()
        .collect(groupingBy(key::applyAsLong, Collectors.summarizingLong(Message::id)))
        .entrySet()
        .stream()
        .map(
            group ->
                List.of(group.getKey(), group.getValue().getCount(), group.getValue().getSum()))
        .collect(Collectors.toSet());
  }

  private static Set<List<Long>> versions(List<Message> orders) {
    Set<List<Long>> versions = new HashSet<>();
    Map<Integer, Message> current = new HashMap<>();
    for (Message order : orders) {
      Message before = current.putIfAbsent(order.key(), order);
      if (before != null && before.value() != order.value()) {
        versions.add(List.of((long) order.key(), before.value(), before.id(), order.id()));
        current.put(order.key(), order);
      }
    }
    current
        .values()
        .forEach(
            order -> versions.add(List.of((long) order.key(), order.value(), order.id(), -1L)));
    return versions;
  }
}

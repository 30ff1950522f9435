package dev.inlet.sources.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.status.ReaderStatus;
import dev.inlet.sources.status.StatusReporter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Test;

/** What a reader does with an event time that is wrong. */
class EventTimeLimitTest implements SourceOutput<RowData> {
  private static final long PUBLISHED = Instant.parse("2024-01-31T10:00:00Z").toEpochMilli();
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final long IN_2262 = Instant.parse("2262-01-01T00:00:00Z").toEpochMilli();
  private static final WatermarkStrategy<RowData> FIRST_FIELD =
      WatermarkStrategy.<RowData>forMonotonousTimestamps()
          .withTimestampAssigner((row, queueTime) -> row.getLong(0));

  private final StatusReporter reporter = new StatusReporter(null, 0);
  private final List<Long> rowTimes = new ArrayList<>();
  private long watermark = Long.MIN_VALUE;

  private WatermarkTracker clock(WatermarkStrategy<RowData> strategy) {
    return new WatermarkTracker(strategy, new UnregisteredMetricsGroup(), reporter);
  }

  private void read(WatermarkStrategy<RowData> strategy, long published, long... times)
      throws IOException {
    WatermarkTracker clock = clock(strategy);
    WatermarkTracker.PartitionWatermark lane = clock.addPartition(() -> true);
    for (long time : times) {
      lane.emit(GenericRowData.of(time), published, this);
    }
    clock.advance(this);
    reporter.report(ReaderStatus.STARTING);
  }

  @Test
  void aTimeMoreThanADayAfterPublishingIsKeptAndReportedButMovesNoWatermark() throws Exception {
    read(FIRST_FIELD, PUBLISHED, PUBLISHED + 25 * HOUR, PUBLISHED + 24 * HOUR);
    assertThat(rowTimes).hasSize(2);
    assertThat(watermark).isEqualTo(PUBLISHED + 24 * HOUR - 1);
    assertThat(reporter.notices().get(0))
        .contains(": 1 so far", "2024-02-01T11:00:00Z", "1 d after it was published", "max-lead");
  }

  @Test
  void thePresentStandsInForAPublishTimeThatIsUnknownOrInTheFuture() throws Exception {
    read(FIRST_FIELD, TimestampAssigner.NO_TIMESTAMP, IN_2262, PUBLISHED);
    assertThat(watermark).isEqualTo(PUBLISHED - 1);
    read(FIRST_FIELD, IN_2262, IN_2262, PUBLISHED + HOUR);
    assertThat(watermark).isEqualTo(PUBLISHED + HOUR - 1);
  }

  @Test
  void theSettingMovesTheLimit() throws Exception {
    read(limit("1 min").on(FIRST_FIELD), PUBLISHED, PUBLISHED + HOUR, PUBLISHED);
    assertThat(watermark).isEqualTo(PUBLISHED - 1);
    read(limit("100000 d").on(FIRST_FIELD), PUBLISHED, IN_2262);
    assertThat(watermark).isEqualTo(IN_2262 - 1);
    assertThatThrownBy(() -> limit("soon")).hasMessageContaining("is not a duration");
  }

  @Test
  void aMessageWithARowThatHasNoTimeEmitsNoneAndSaysWhy() {
    SourceReaderContext context = ReaderContexts.of(1);
    BadMessages messages = new BadMessages(new SourceOptions(Map.of()), null, reporter, context);
    WatermarkTracker clock = clock(FIRST_FIELD);
    WatermarkTracker.PartitionWatermark lane = clock.addPartition(() -> true);
    List<RowData> rows = List.of(GenericRowData.of(PUBLISHED), new GenericRowData(1));
    assertThatThrownBy(() -> messages.emit(rows, lane, PUBLISHED, this))
        .hasMessageStartingWith("its event time is missing or not valid (")
        .hasCauseInstanceOf(NullPointerException.class);
    clock.advance(this);
    assertThat(rowTimes).isEmpty();
    assertThat(watermark).isEqualTo(Long.MIN_VALUE);
  }

  private static EventTimeLimit limit(String lead) {
    return EventTimeLimit.of(Configuration.fromMap(Map.of("inlet.watermark.max-lead", lead)));
  }

  @Override
  public void collect(RowData row) {
    throw new AssertionError("A row has no time");
  }

  @Override
  public void collect(RowData row, long time) {
    rowTimes.add(time);
  }

  @Override
  public void emitWatermark(Watermark mark) {
    watermark = mark.getTimestamp();
  }

  @Override
  public void markIdle() {}

  @Override
  public void markActive() {}
}

package dev.inlet.sources.generic.bounded;

import dev.inlet.sources.flink.ForwardingOutput;
import dev.inlet.sources.flink.WrappingOperatorFactory;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;

/**
 * The output of Flink's watermark assigner, which withholds watermarks until the source has caught
 * up or ended. Files are read in any order, so one file's watermark would make the next file's rows
 * late.
 */
public final class DeferredWatermarks<T> extends ForwardingOutput<T> {
  private @Nullable Watermark held;

  private DeferredWatermarks(Output<StreamRecord<T>> output) {
    super(output);
  }

  public static <T> StreamOperatorFactory<T> of(StreamOperatorFactory<T> assigner) {
    return new WrappingOperatorFactory<>(assigner, DeferredWatermarks::new);
  }

  @Override
  public void emitWatermark(Watermark watermark) {
    held = watermark;
    if (watermark.equals(Watermark.MAX_WATERMARK)) {
      release();
    }
  }

  /** A source that goes idle has caught up. */
  @Override
  public void emitWatermarkStatus(WatermarkStatus status) {
    if (status.isIdle()) {
      release();
    }
    super.emitWatermarkStatus(status);
  }

  private void release() {
    if (held != null) {
      super.emitWatermark(held);
      held = null;
    }
  }
}

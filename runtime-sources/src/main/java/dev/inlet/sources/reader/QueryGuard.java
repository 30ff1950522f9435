package dev.inlet.sources.reader;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.flink.ForwardingOutput;
import dev.inlet.sources.flink.WrappingOperatorFactory;
import dev.inlet.sources.payload.value.BadValueException;
import java.io.IOException;
import java.text.ParseException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.TableRuntimeException;

/**
 * Makes a message bad if the query fails on its values. The stateless operators after a source run
 * inside its reader's call, so their failure arrives there. A gate at their end knows whether a row
 * has left them; if one could leave before another fails, the message is first tried with the gates
 * shut.
 */
public final class QueryGuard {
  /** A task's thread has one source. */
  private static final ThreadLocal<QueryGuard> OF_THREAD = ThreadLocal.withInitial(QueryGuard::new);

  private static final List<Class<? extends Exception>> VALUE_ERRORS =
      List.of(
          NumberFormatException.class,
          ArithmeticException.class,
          DateTimeException.class,
          ParseException.class,
          TableException.class,
          TableRuntimeException.class);

  private final List<Runnable> heldWatermarks = new ArrayList<>();
  private boolean installed;
  private boolean multiplies;
  private boolean shut;
  private boolean rowHasLeft;

  private QueryGuard() {}

  static QueryGuard ofThread() {
    return OF_THREAD.get();
  }

  /**
   * Returns the last stateless operator with a gate. The operators {@code multiply} if a row may
   * become several.
   */
  public static <T> StreamOperatorFactory<T> withGate(
      StreamOperatorFactory<T> operator, boolean multiply) {
    return new WrappingOperatorFactory<>(
        operator,
        output -> {
          QueryGuard guard = ofThread();
          guard.installed = true;
          guard.multiplies |= multiply;
          return guard.new Gate<>(output);
        });
  }

  boolean isInstalled() {
    return installed;
  }

  void emit(int rows, Runnable collect) throws BadValueException {
    rowHasLeft = false;
    try {
      if (multiplies || rows > 1) {
        shut = true;
        collect.run();
        shut = false;
      }
      collect.run();
    } catch (RuntimeException e) {
      if (rowHasLeft || !isValueError(e)) {
        throw e;
      }
      BadValueException fault =
          new BadValueException(
              "the query fails on it: "
                  + InletException.findIn(e)
                      .map(InletException::problem)
                      .orElseGet(() -> Causes.rootMessage(e)));
      fault.initCause(e);
      throw fault;
    } finally {
      shut = false;
    }
    if (!heldWatermarks.isEmpty()) {
      heldWatermarks.forEach(Runnable::run);
      heldWatermarks.clear();
    }
  }

  /**
   * A user's function that can't reach its server must fail the job, and not empty the queue into
   * the quarantine.
   */
  public static boolean isValueError(RuntimeException failure) {
    return InletException.findIn(failure)
        .map(own -> own.code() == ErrorCode.INVALID_VALUE)
        .orElseGet(
            () ->
                Causes.find(failure, IOException.class).isEmpty()
                    && VALUE_ERRORS.stream()
                        .anyMatch(kind -> Causes.find(failure, kind).isPresent()));
  }

  private final class Gate<T> extends ForwardingOutput<T> {
    Gate(Output<StreamRecord<T>> output) {
      super(output);
    }

    @Override
    public void collect(StreamRecord<T> row) {
      if (!shut) {
        rowHasLeft = true;
        super.collect(row);
      }
    }

    @Override
    public void emitWatermark(Watermark watermark) {
      if (shut) {
        heldWatermarks.add(() -> super.emitWatermark(watermark));
      } else {
        super.emitWatermark(watermark);
      }
    }
  }
}

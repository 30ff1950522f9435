package dev.inlet.sources.flink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ClassUtils;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.OutputTag;

/**
 * Sends the rows that an operator drops as late to a side output. Flink's SQL operators only count
 * them, so this watches their counters.
 */
public final class LateRowCatcher<T> extends WrappingOperatorFactory<T> {
  /** Flink's window, rank and join operators each have a counter whose name ends like this. */
  public static final String COUNTER = "umLateRecordsDropped";

  private static final long serialVersionUID = 1L;

  /** Turns a late row of the first input, 0, or of the second into the side output's. */
  public interface Converter extends Serializable {
    RowData convert(int input, RowData row) throws IOException;
  }

  private final OutputTag<RowData> tag;
  private final Converter converter;

  public LateRowCatcher(
      StreamOperatorFactory<T> planned, OutputTag<RowData> tag, Converter converter) {
    super(planned, output -> output);
    this.tag = tag;
    this.converter = converter;
  }

  @Override
  @SuppressWarnings({
    "TypeParameterUnusedInFormals",
    "unchecked"
  }) // The proxy has all the operator's interfaces.
  public <O extends StreamOperator<T>> O createStreamOperator(
      StreamOperatorParameters<T> parameters) {
    StreamOperator<T> operator = super.createStreamOperator(parameters);
    List<Counter> counters = new ArrayList<>();
    return (O)
        Proxy.newProxyInstance(
            operator.getClass().getClassLoader(),
            ClassUtils.getAllInterfaces(operator.getClass()).stream()
                .filter(each -> Modifier.isPublic(each.getModifiers()))
                .toArray(Class<?>[]::new),
            (proxy, method, arguments) -> {
              long before = sum(counters);
              Object result;
              try {
                result = method.invoke(operator, arguments);
              } catch (InvocationTargetException e) {
                throw requireNonNull(e.getCause());
              }
              if (method.getName().equals("open")) {
                counters.addAll(FlinkInternals.counters(operator.getMetricGroup(), COUNTER));
              } else if (sum(counters) != before && method.getName().startsWith("processElement")) {
                parameters
                    .getOutput()
                    .collect(
                        tag,
                        new StreamRecord<>(
                            converter.convert(
                                method.getName().endsWith("2") ? 1 : 0,
                                (RowData) ((StreamRecord<?>) arguments[0]).getValue())));
              }
              return result;
            });
  }

  private static long sum(List<Counter> counters) {
    long sum = 0;
    for (Counter counter : counters) {
      sum += counter.getCount();
    }
    return sum;
  }
}

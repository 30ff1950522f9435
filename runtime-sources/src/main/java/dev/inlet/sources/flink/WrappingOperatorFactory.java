package dev.inlet.sources.flink;

import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.operators.legacy.YieldingOperatorFactory;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeServiceAware;
import org.apache.flink.util.function.SerializableFunction;

/** Makes a planned operator with another output. */
public class WrappingOperatorFactory<T> extends AbstractStreamOperatorFactory<T> {
  private static final long serialVersionUID = 1L;
  private final StreamOperatorFactory<T> planned;
  private final SerializableFunction<Output<StreamRecord<T>>, Output<StreamRecord<T>>> outputs;

  public WrappingOperatorFactory(
      StreamOperatorFactory<T> planned,
      SerializableFunction<Output<StreamRecord<T>>, Output<StreamRecord<T>>> outputs) {
    this.planned = planned;
    this.outputs = outputs;
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals") // As Flink declares it.
  public <O extends StreamOperator<T>> O createStreamOperator(
      StreamOperatorParameters<T> parameters) {
    if (planned instanceof ProcessingTimeServiceAware timed) {
      timed.setProcessingTimeService(parameters.getProcessingTimeService());
    }
    if (planned instanceof YieldingOperatorFactory<?> yielding) {
      yielding.setMailboxExecutor(parameters.getMailboxExecutor());
    }
    return planned.createStreamOperator(
        new StreamOperatorParameters<>(
            parameters.getContainingTask(),
            parameters.getStreamConfig(),
            outputs.apply(parameters.getOutput()),
            parameters::getProcessingTimeService,
            parameters.getOperatorEventDispatcher(),
            parameters.getMailboxExecutor()));
  }

  @Override
  @SuppressWarnings("rawtypes") // As Flink declares it.
  public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader classLoader) {
    return planned.getStreamOperatorClass(classLoader);
  }
}

package dev.inlet.sources.payload;

import java.util.List;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.jspecify.annotations.Nullable;

/** Makes Flink's arrays. */
final class Containers {
  private Containers() {}

  /** Flink casts the array inside to that of its elements' class, so an Object[] would not do. */
  static GenericArrayData array(List<@Nullable Object> elements, LogicalType elementType) {
    Class<?> elementClass = LogicalTypeUtils.toInternalConversionClass(elementType);
    Object[] array = (Object[]) java.lang.reflect.Array.newInstance(elementClass, elements.size());
    return new GenericArrayData(elements.toArray(array));
  }
}

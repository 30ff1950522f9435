package dev.inlet.functions;

import dev.inlet.errors.Causes;
import dev.inlet.sources.pulsar.PulsarColumn;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.flink.table.api.ValidationException;

/**
 * Finds Pulsar's metadata columns in any letter case, where no column has the name as it is
 * written.
 */
public final class MetadataCase {
  private static final Pattern SUGGESTION =
      Pattern.compile("Column '([^']+)' not found.*; did you mean '([^']+)'\\?");

  private MetadataCase() {}

  /**
   * Validates a statement; each retry starts from a fresh parse, since validation changes the
   * nodes.
   */
  public static <T> T validate(
      SqlNode first, Supplier<SqlNode> parse, Function<SqlNode, T> validator) {
    Map<String, String> spellings = new HashMap<>();
    for (SqlNode statement = first; ; statement = respelled(parse.get(), spellings)) {
      try {
        return validator.apply(statement);
      } catch (ValidationException e) {
        Matcher suggestion = SUGGESTION.matcher(Causes.rootMessage(e));
        if (!suggestion.matches()
            || PulsarColumn.named(suggestion.group(2)).isEmpty()
            || spellings.put(suggestion.group(1), suggestion.group(2)) != null) {
          throw e;
        }
      }
    }
  }

  private static SqlNode respelled(SqlNode statement, Map<String, String> spellings) {
    QueryWalk.visit(
        statement,
        (node, withItems) -> {
          if (node instanceof SqlIdentifier name) {
            name.setNames(
                name.names.stream().map(part -> spellings.getOrDefault(part, part)).toList(),
                IntStream.range(0, name.names.size())
                    .mapToObj(name::getComponentParserPosition)
                    .toList());
          }
        });
    return statement;
  }
}

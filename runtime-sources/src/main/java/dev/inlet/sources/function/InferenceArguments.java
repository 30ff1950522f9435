package dev.inlet.sources.function;

import static java.util.Objects.requireNonNull;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.payload.infer.FieldRules;
import dev.inlet.sources.payload.infer.RescuedData;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arguments that steer inference, and that say what becomes of a field without a column. */
public final class InferenceArguments {
  public static final Argument HINTS =
      Argument.of(
          "schemaHints",
          ArgumentType.STRING,
          "Types that replace or add to the inferred ones: `'id INT, user.born DATE'`.");
  public static final Argument EVOLUTION_MODE =
      Argument.of(
              "schemaEvolutionMode",
              ArgumentType.STRING,
              "What a [new field](inference.md#new-fields) leads to. By default, inferred columns"
                  + " gain it.")
          .offering("addNewColumns", "rescue", "failOnNewColumns", "none");
  public static final Argument RESCUED_COLUMN =
      Argument.of(
          "rescuedDataColumn",
          ArgumentType.STRING,
          "Renames `_rescued_data`, or adds such a column beside a declared schema.");
  public static final Argument INFERRED =
      Argument.of(
          "inferredSchema",
          ArgumentType.STRING,
          "Inlet writes this into a view, to keep the columns that it inferred.");
  public static final List<Argument> ALL = List.of(HINTS, EVOLUTION_MODE, RESCUED_COLUMN, INFERRED);

  private static final String NONE = "none";
  private static final String RESCUE = "rescue";
  private static final String ADD = "addNewColumns";
  private static final Map<String, FieldRules.NewFields> MODES =
      Map.of(
          ADD,
          FieldRules.NewFields.ADD,
          "addNewColumnsWithTypeWidening",
          FieldRules.NewFields.WIDEN,
          RESCUE,
          FieldRules.NewFields.PASS,
          "failOnNewColumns",
          FieldRules.NewFields.FAIL,
          NONE,
          FieldRules.NewFields.PASS);

  private InferenceArguments() {}

  public static SchemaHints hints(ReadCall call, PlanningContext planner) {
    return SchemaArguments.attributeErrorsTo(
        HINTS,
        "Write hints as in 'id INT, user.born DATE'.",
        () -> SchemaHints.parse(call.string(HINTS).orElse(""), planner::parseType));
  }

  /** Returns the rules beside a declared schema. */
  public static FieldRules declaredRules(ReadCall call) {
    FieldRules rules =
        rules(
            call.string(EVOLUTION_MODE).orElse(NONE),
            call.string(RESCUED_COLUMN),
            null,
            List.of(),
            true);
    if (rules.evolves()) {
      throw new InvalidOptionException(
          EVOLUTION_MODE.name(),
          "A declared schema can't gain columns.",
          "Give its types as schemaHints, and have the rest inferred; or use the mode 'rescue'.");
    }
    return rules;
  }

  /**
   * Returns the rules for inferred columns. Only a table can gain more; elsewhere they are rescued.
   */
  public static FieldRules inferredRules(
      ReadCall call, String key, List<String> reserved, boolean mayEvolve) {
    return rules(
        call.string(EVOLUTION_MODE).orElse(ADD),
        call.string(RESCUED_COLUMN),
        key,
        Stream.concat(
                reserved.stream(), call.entries(SchemaArguments.COMPUTED_COLUMNS).keySet().stream())
            .toList(),
        mayEvolve);
  }

  /** {@code inferredAs} is null beside a declared schema. */
  public static FieldRules rules(
      String writtenMode,
      Optional<String> rescuedColumn,
      @Nullable String inferredAs,
      List<String> reserved,
      boolean mayEvolve) {
    String mode =
        MODES.keySet().stream()
            .filter(writtenMode.strip()::equalsIgnoreCase)
            .findAny()
            .orElseThrow(
                () ->
                    new InvalidOptionException(
                        EVOLUTION_MODE.name(),
                        "schemaEvolutionMode can't be '" + writtenMode + "'.",
                        "Use one of " + String.join(", ", new TreeSet<>(MODES.keySet())) + "."));
    if (rescuedColumn.filter(String::isBlank).isPresent()) {
      throw new InvalidOptionException(
          RESCUED_COLUMN.name(),
          "rescuedDataColumn is empty.",
          "Name a column. To have none, set schemaEvolutionMode => 'none'.");
    }
    boolean rescues = inferredAs == null ? mode.equals(RESCUE) : !mode.equals(NONE);
    String column = rescuedColumn.orElse(rescues ? RescuedData.DEFAULT_COLUMN : null);
    FieldRules.NewFields newFields = requireNonNull(MODES.get(mode));
    return new FieldRules(
        column,
        column != null,
        mayEvolve || newFields == FieldRules.NewFields.FAIL ? newFields : FieldRules.NewFields.PASS,
        inferredAs,
        Stream.concat(reserved.stream(), Stream.ofNullable(column)).toList(),
        true);
  }

  /** Returns the error for a source that has nothing to sample. */
  public static InletException emptySource(String name) {
    return new InletException(
        ErrorCode.CANNOT_INFER_SCHEMA,
        "There is nothing in " + name + " to infer columns from.",
        "Try again when it has data, or name some columns in schemaHints; a table gains the others"
            + " as they come.");
  }
}

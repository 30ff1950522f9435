package dev.inlet.sources.files.function;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.files.source.FileFormat;
import dev.inlet.sources.files.source.FileMetadata;
import dev.inlet.sources.files.source.FilesOptions;
import dev.inlet.sources.function.InferenceArguments;
import dev.inlet.sources.function.PlanningContext;
import dev.inlet.sources.function.ReadCall;
import dev.inlet.sources.function.SchemaArguments;
import dev.inlet.sources.function.SchemaHints;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.payload.infer.FieldRules;
import dev.inlet.sources.payload.infer.InferredSchema;
import dev.inlet.sources.payload.infer.RescuedData;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a {@code read_files} call, declared or inferred.
 *
 * @param data those that are read from the files, without the rescued data
 * @param partitions those that come only from folders. If it is null, any column may.
 * @param guessed those of {@code data} whose types were inferred, and not hinted
 */
record FileColumns(
    String format,
    RowType data,
    @Nullable RowType partitions,
    List<String> guessed,
    FieldRules rules,
    @Nullable String corruptColumn) {
  static Optional<RowType> fixedColumns(String format) {
    return Optional.ofNullable(
        Map.of(
                FileFormat.TEXT,
                FileFormat.TEXT_COLUMNS,
                FileFormat.BINARY,
                FileFormat.BINARY_COLUMNS)
            .get(format));
  }

  static Optional<List<String>> namedPartitions(ReadCall call) {
    return call.string(FileArguments.PARTITION_COLUMNS)
        .map(
            names ->
                Stream.of(names.split(",", -1))
                    .map(String::strip)
                    .filter(name -> !name.isEmpty())
                    .distinct()
                    .toList());
  }

  static boolean isDeclared(ReadCall call) {
    return call.has(SchemaArguments.SCHEMA) && !SchemaArguments.isAuto(call);
  }

  /** Returns the declared columns, checked offline. */
  static RowType declaredIn(ReadCall call, PlanningContext planner) {
    ResolvedSchema schema =
        SchemaArguments.attributeErrorsTo(
            SchemaArguments.SCHEMA,
            "Write names and types as in 'id BIGINT, name STRING, tags ARRAY<STRING>'.",
            () ->
                SchemaArguments.resolve(
                    Schema.newBuilder().fromColumns(SchemaArguments.columns(call, planner)),
                    planner));
    if (!schema.getColumns().stream().allMatch(Column::isPhysical)) {
      throw new InvalidOptionException(
          SchemaArguments.SCHEMA.name(),
          "read_files has no METADATA columns.",
          "Select _metadata.file_path, _metadata.file_name and so on.");
    }
    return (RowType) schema.toPhysicalRowDataType().getLogicalType();
  }

  static FileColumns declared(
      ReadCall call, SourceOptions options, ZoneId zone, PlanningContext planner) {
    FieldRules rules = InferenceArguments.declaredRules(call);
    String format =
        FileArguments.format(call)
            .orElseGet(
                () ->
                    planner
                        .inferred()
                        .get(
                            call,
                            "format of " + identity(options),
                            new FileSample(call, options, zone, rules)::read,
                            () -> withoutFiles(call, options))
                        .format());
    RowType all = rules.withoutRescuedColumn(declaredIn(call, planner));
    String corrupt =
        call.string(FileArguments.CORRUPT_COLUMN)
            .orElse(
                all.getFieldIndex(RescuedData.CORRUPT_RECORD) < 0
                    ? null
                    : RescuedData.CORRUPT_RECORD);
    Optional<RowType> fixed = fixedColumns(format);
    if (fixed.isPresent() && !fixed.get().getFields().containsAll(all.getFields())) {
      throw new InvalidOptionException(
          SchemaArguments.SCHEMA.name(),
          "The format "
              + format
              + " has its own columns: "
              + String.join(", ", fixed.get().getFieldNames())
              + ".",
          "Leave schema out.");
    }
    RowType partitions =
        namedPartitions(call)
            .map(
                names ->
                    new RowType(
                        names.stream()
                            .map(
                                name ->
                                    all.getFieldIndex(name) < 0
                                        ? new RowType.RowField(name, VarCharType.STRING_TYPE)
                                        : all.getFields().get(all.getFieldIndex(name)))
                            .toList()))
            .orElse(null);
    RowType data =
        new RowType(
            all.getFields().stream()
                .filter(
                    field ->
                        !field.getName().equals(corrupt)
                            && (partitions == null || !partitions.getFields().contains(field)))
                .toList());
    return new FileColumns(
        format,
        data,
        partitions,
        List.of(),
        fixed.isPresent()
            ? FieldRules.STRICT
            : FileArguments.isPermissive(call) ? rules.asLenient() : rules,
        corrupt);
  }

  static FileColumns inferred(
      ReadCall call, SourceOptions options, ZoneId zone, PlanningContext planner) {
    boolean typed = !call.string(FileArguments.INFER_TYPES).equals(Optional.of("false"));
    // Two calls may read one folder for different files, or in different ways.
    String key =
        identity(options)
            + " "
            + String.join(
                    " ",
                    FileArguments.format(call).orElse(""),
                    options.find(FilesOptions.NAME_GLOB).orElse(""),
                    typed ? "" : "untyped",
                    call.string(FileArguments.named("header").orElseThrow())
                        .filter("false"::equalsIgnoreCase)
                        .map(none -> "headless")
                        .orElse(""))
                .strip();
    String corrupt = call.string(FileArguments.CORRUPT_COLUMN).orElse(null);
    List<String> reserved =
        Stream.concat(Stream.of(FileMetadata.COLUMN), Stream.ofNullable(corrupt)).toList();
    Function<Boolean, FieldRules> rules =
        mayEvolve -> {
          FieldRules chosen = InferenceArguments.inferredRules(call, key, reserved, mayEvolve);
          return typed ? chosen : chosen.asUntyped();
        };
    SchemaHints hints = InferenceArguments.hints(call, planner);
    InferredSchema schema =
        planner
            .inferred()
            .get(
                call,
                key,
                new FileSample(call, options, zone, rules.apply(false))::read,
                () -> {
                  if (hints.isEmpty()
                      && FileArguments.format(call).flatMap(FileColumns::fixedColumns).isEmpty()) {
                    throw InferenceArguments.emptySource(options.get(FilesOptions.PATH));
                  }
                  return withoutFiles(call, options);
                });
    RowType found = schema.partitions();
    RowType partitions =
        namedPartitions(call)
            .map(
                names ->
                    new RowType(
                        names.stream()
                            .map(
                                name ->
                                    found.getFieldIndex(name) < 0
                                        ? new RowType.RowField(name, VarCharType.STRING_TYPE)
                                        : found.getFields().get(found.getFieldIndex(name)))
                            .toList()))
            .orElse(found);
    RowType hintedPartitions = hints.about(partitions.getFieldNames(), true).applyTo(partitions);
    Optional<RowType> fixed = fixedColumns(schema.format());
    if (fixed.isPresent()) {
      return new FileColumns(
          schema.format(), fixed.get(), hintedPartitions, List.of(), FieldRules.STRICT, null);
    }
    FieldRules chosen = rules.apply(planner.inferred().feedsTable() && !schema.closed());
    // A field stands in for a missing folder of its name, so it is read as the folder's type.
    RowType data =
        new RowType(
            hints
                .about(partitions.getFieldNames(), false)
                .applyTo(schema.columns())
                .getFields()
                .stream()
                .map(
                    field ->
                        hintedPartitions.getFields().stream()
                            .filter(folder -> folder.getName().equals(field.getName()))
                            .findAny()
                            .orElse(field))
                .toList());
    return new FileColumns(
        schema.format(),
        data,
        hintedPartitions,
        data.getFieldNames().stream()
            .filter(
                name ->
                    hints.about(List.of(name), true).isEmpty()
                        && partitions.getFieldIndex(name) < 0)
            .toList(),
        FileArguments.isPermissive(call) ? chosen.asLenient() : chosen,
        corrupt);
  }

  private static String identity(SourceOptions options) {
    return FilesOptions.identity(options.get(FilesOptions.PATH));
  }

  private static InferredSchema withoutFiles(ReadCall call, SourceOptions options) {
    String format =
        FileArguments.format(call)
            .or(
                () ->
                    FormatDetection.byName(
                        options
                            .find(FilesOptions.NAME_GLOB)
                            .orElse(options.get(FilesOptions.PATH))))
            .orElseThrow(
                () ->
                    new InletException(
                        ErrorCode.CANNOT_INFER_SCHEMA,
                        "There is no file in "
                            + options.get(FilesOptions.PATH)
                            + " to tell the format by.",
                        "Give it, as in format => 'json'."));
    return new InferredSchema(format, InferredSchema.NO_COLUMNS, false);
  }

  /** Returns the row that a file's reader gives. */
  RowType read() {
    return fixedColumns(format)
        .orElseGet(
            () ->
                new RowType(
                    Stream.concat(data.getFields().stream(), textColumn(rules.rescuedColumn()))
                        .toList()));
  }

  /** Returns the call's columns. A folder's value takes the place of a field of the same name. */
  List<Schema.UnresolvedColumn> all(boolean withMetadata) {
    List<RowType.RowField> folders = partitions == null ? List.of() : partitions.getFields();
    Schema.Builder schema = Schema.newBuilder();
    Stream.of(
            data.getFields().stream()
                .filter(
                    field ->
                        folders.stream()
                            .noneMatch(
                                folder -> folder.getName().equalsIgnoreCase(field.getName()))),
            textColumn(corruptColumn),
            folders.stream(),
            textColumn(rules.rescuedColumn()),
            Stream.of(new RowType.RowField(FileMetadata.COLUMN, FileMetadata.TYPE))
                .filter(field -> withMetadata))
        .flatMap(fields -> fields)
        .forEach(field -> schema.column(field.getName(), DataTypes.of(field.getType())));
    return schema.build().getColumns();
  }

  private static Stream<RowType.RowField> textColumn(@Nullable String name) {
    return Stream.ofNullable(name)
        .map(given -> new RowType.RowField(given, VarCharType.STRING_TYPE));
  }
}

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_json;

import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** Loads a Kafka topic of JSON into Parquet. Arguments: servers, topic, schema, folder. */
public class SparkLoad {
  public static void main(String[] arguments) throws Exception {
    SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.log.level", "WARN")
            .getOrCreate();
    spark
        .readStream()
        .format("kafka")
        .option("kafka.bootstrap.servers", arguments[0])
        .option("subscribe", arguments[1])
        .option("startingOffsets", "earliest")
        .load()
        .select(from_json(col("value").cast("string"), arguments[2], Map.of()).as("message"))
        .select("message.*")
        .writeStream()
        .format("parquet")
        .option("checkpointLocation", arguments[3] + "/_checkpoint")
        .trigger(Trigger.AvailableNow())
        .start(arguments[3])
        .awaitTermination();
    System.out.println("Loaded");
    // The runner reads this process's CPU time before it ends it.
    System.in.read();
  }
}

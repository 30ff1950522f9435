package dev.inlet.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import dev.inlet.session.InletSession;
import dev.inlet.session.internal.completion.SqlText;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the shell, the kernel and the gateway offer and describe. A bar marks the cursor. */
class CompletionTest {
  private static InletSession session;

  @BeforeAll
  static void open() {
    session = InletSession.on(Sandbox.scratch("warehouse")).open();
    Stream.of(
            "CREATE DATABASE shop",
            "CREATE TABLE shop.orders (order_id BIGINT, `unit price` DOUBLE)",
            "CREATE TEMPORARY VIEW ones AS SELECT 1 AS only_one")
        .forEach(session::execute);
  }

  @AfterAll
  static void close() {
    session.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT * FROM ord|                                      # shop.orders
          SELECT * FROM shop.|                                    # orders
          SELECT 1; select * from ON|                             # ones
          SELECT order_| FROM shop.orders                         # order_id
          SELECT o.un| FROM shop.orders o                         # `unit price`
          SELECT onl| FROM ones; SELECT 2                         # only_one
          SELECT * FROM STREAM read_p|                            # read_pulsar(
          SELECT * FROM STREAM read_pulsar(topic => 'a', STARTINGo| # "startingOffsets => "
          SELECT * FROM STREAM read_pulsar(topics => 'a', topics|   # "topicsPattern => "
          SELECT __pub| FROM STREAM read_pulsar(topic => 'a')     # __publishTime
          SELECT amo| FROM STREAM read_mns(schema => 'amount INT') # amount
          SELECT * FROM STREAM read_pulsar(startingOffsets => ea|  # 'earliest'
          SELECT * FROM STREAM read_mns(on_error => 'qu|')        # 'quarantine'
          SELECT * FROM STREAM read_pulsar(keepNulls => t|        # true
          SELECT regexp_extract_a|                                # regexp_extract_all(
          REFR|                                                   # REFRESH
          """)
  void completes(String typed, String only) {
    assertThat(session.complete(typed.replace("|", ""), typed.indexOf('|')).candidates())
        .containsExactly(only);
  }

  @Test
  void offersNothingInsideAString() {
    assertThat(session.complete("SELECT 'ord", 11).candidates()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT * FROM shop.ord|ers                         # unit price DOUBLE
          SELECT * FROM STREAM read_mns(on_error => 'sk|ip') # can't be read
          SELECT order_id| FROM shop.orders                  # order_id BIGINT
          SELECT * FROM STREAM read_m|ns(                    # queue_name => STRING, required
          SELECT * FROM STREAM read_mns(batchS|ize => 2)     # batch_size => INT, default 1
          """)
  void inspects(String typed, String words) {
    assertThat(session.inspect(typed.replace("|", ""), typed.indexOf('|')).orElseThrow())
        .contains(words);
  }

  @Test
  void survivesAnyCursor() {
    String sql =
        "SELECT `a b`.*, x . y, \"s\" FROM STREAM read_mns(schema => 'n ROW<', options => MAP['a',"
            + " (1)]) ; . `` ) ' \uD83D\uDE00";
    for (int end = 0; end <= sql.length(); end++) {
      assertThat(session.complete(sql.substring(0, end), end).start()).isBetween(0, end);
      assertThat(session.inspect(sql, end)).isNotNull();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM STREAM read_mns(access_key_secret => 'MARKER a');",
        "SET s3.secret-key = MARKERb;",
        """
        SELECT * FROM f(
          -- accessKeySecret => 'MARKER e',
          /* password => 'MARKER f' */ n => 1);\
        """,
        "SET 'fs.oss.accessKeySecret' = 'MARKER c';",
        "CREATE TABLE t (n INT) WITH ('password' = 'MARKER d');"
      })
  void historyHoldsNoSecret(String typed) {
    assertThat(SqlText.withoutSecrets(typed))
        .doesNotContain("MARKER")
        .contains("***")
        .endsWith(";");
  }

  @Test
  void knowsATopicsFieldsOnceItHasBeenDescribed() {
    String orders = Pulsar.shared().read("orders", "schema => 'auto'");
    String typed = "SELECT custo FROM " + orders;
    assertThat(session.complete(typed, 12).candidates()).isEmpty();

    session.execute("DESCRIBE SELECT * FROM " + orders).close();

    assertThat(session.complete(typed, 12).candidates()).containsExactly("customer");
    assertThat(session.complete(typed.replace("'orders'", "'other'"), 12).candidates()).isEmpty();
  }
}

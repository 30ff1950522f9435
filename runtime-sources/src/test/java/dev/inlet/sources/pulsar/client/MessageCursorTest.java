package dev.inlet.sources.pulsar.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlet.sources.payload.value.BadValueException;
import java.util.HexFormat;
import java.util.List;
import org.apache.pulsar.common.api.proto.MessageMetadata;
import org.junit.jupiter.api.Test;

class MessageCursorTest {
  private static MessageCursor over(String hex) {
    return new MessageCursor(
        "t",
        0,
        new Entry(
            new Position(1, 1, Position.WHOLE_ENTRY),
            new MessageMetadata().setNumMessagesInBatch(1),
            HexFormat.of().parseHex(hex)),
        null);
  }

  @Test
  void damagedPropertiesMakeABadMessageThatCanBeQuarantined() {
    MessageCursor message = over("000000040a00180161");
    assertThat(message.next()).isTrue();
    assertThatThrownBy(message::properties).isInstanceOf(BadValueException.class);
    assertThat(message.attributes().properties()).isEmpty();
    assertThat(message.copyOfPayload()).asString(UTF_8).isEqualTo("a");
  }

  @Test
  void aKeyThatReachesPastItsMetadataIsRefused() {
    assertThatThrownBy(over("000000041801120361626364")::next)
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void metadataThatIsNotProtobufOrLacksThePayloadsSizeIsRefused() {
    for (String batch : List.of("00000004" + "76011801" + "61", "00000002" + "2801" + "61")) {
      assertThatThrownBy(over(batch)::next).isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  @Test
  void onlyAOneMarksAMessageAsCompactedOut() {
    assertThat(over("00000004" + "18012007" + "61").next()).isTrue();
    assertThat(over("00000004" + "18012001" + "61").next()).isFalse();
  }
}

package dev.inlet.sandbox.mns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.aliyun.mns.client.CloudQueue;
import com.aliyun.mns.client.DefaultMNSClient;
import com.aliyun.mns.common.BatchDeleteException;
import com.aliyun.mns.common.ClientException;
import com.aliyun.mns.common.ServiceException;
import com.aliyun.mns.common.ServiceHandlingRequiredException;
import com.aliyun.mns.common.auth.SignVersion;
import com.aliyun.mns.common.http.ClientConfiguration;
import com.aliyun.mns.model.Message;
import com.aliyun.mns.model.MessagePropertyValue;
import com.aliyun.mns.model.QueueMeta;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server as Alibaba's unmodified Java SDK sees it. */
class MnsServerTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final List<DefaultMNSClient> clients = new ArrayList<>();
  private MnsServer server;
  private CloudQueue queue;

  @BeforeEach
  void start() throws Exception {
    server = MnsServer.start(0);
    queue = client("sandbox-id", "sandbox-secret", new ClientConfiguration()).getQueueRef("q");
    queue.create();
  }

  @AfterEach
  void stop() {
    clients.forEach(DefaultMNSClient::close);
    server.close();
  }

  @ParameterizedTest
  @EnumSource(SignVersion.class)
  void carriesAMessageFromSendToDelete(SignVersion version) throws Exception {
    queue = client("sandbox-id", "sandbox-secret", signing(version)).getQueueRef("q");
    String body = "<a> & 支付\r\n";
    Message message = message(body);
    message.setUserProperties(Map.of("tenant", new MessagePropertyValue("acme")));
    String id = queue.putMessage(message).getMessageId();
    assertThat(queue.peekMessage().getDequeueCount()).isZero();

    Message received = queue.popMessage();
    assertThat(received.getMessageId()).isEqualTo(id);
    assertThat(received.getMessageBodyAsRawString()).isEqualTo(body);
    assertThat(received.getDequeueCount()).isEqualTo(1);
    assertThat(received.getUserProperties().get("tenant").getStringValue()).isEqualTo("acme");
    assertThat(queue.getAttributes().getInactiveMessages()).isEqualTo(1);
    assertThat(queue.batchPopMessage(16)).isNull();

    String renewed = queue.changeMessageVisibilityTimeout(received.getReceiptHandle(), 60);
    assertRefused("MessageNotExist", () -> queue.deleteMessage(received.getReceiptHandle()));
    queue.deleteMessage(renewed);
    assertThat(counter("visible") + counter("invisible")).isZero();
    assertThat(counter("region.cn-hangzhou") > 0).isEqualTo(version == SignVersion.V4);
    queue.delete();
    assertRefused("QueueNotExist", queue::getAttributes);
  }

  @ParameterizedTest
  @EnumSource(SignVersion.class)
  void checksKeysAndTokens(SignVersion version) throws Exception {
    ClientConfiguration signing = signing(version);
    assertRefused("InvalidAccessKeyId", () -> attributes(client("who", "sandbox-secret", signing)));
    assertRefused("SignatureDoesNotMatch", () -> attributes(client("sandbox-id", "no", signing)));
    DefaultMNSClient temporary = client("STS.sandbox-id", "sandbox-sts-secret", signing);
    assertRefused("AccessDenied", () -> attributes(temporary));
    temporary.addHeader("security-token", "sandbox-token");
    assertThat(attributes(temporary).getVisibilityTimeout()).isEqualTo(30);
  }

  @Test
  void refusesASkewedClockAndADoctype() throws Exception {
    String message = "<Message><MessageBody>x</MessageBody></Message>";
    assertThat(signedSend(Instant.now().minusSeconds(14 * 60), message)).contains("MessageId");
    assertThat(signedSend(Instant.now().minusSeconds(16 * 60), message)).contains("TimeExpired");
    assertThat(signedSend(Instant.now(), "<!DOCTYPE Message [<!ENTITY e \"x\">]>" + message))
        .contains("MalformedXML");
  }

  @Test
  void keepsTheServicesLimits() {
    assertRefused("InvalidArgument", () -> queue.batchPopMessage(17));
    assertRefused("InvalidArgument", () -> queue.batchPopMessage(1, 31));
    assertRefused("InvalidArgument", () -> queue.putMessage(message("x".repeat(65_537))));
    assertRefused("ReceiptHandleError", () -> queue.deleteMessage("nonsense"));
  }

  @Test
  void aLongPollGetsADelayedMessageAndThenItsRedelivery() throws Exception {
    Message delayed = message("late");
    delayed.setDelaySeconds(1);
    queue.putMessage(delayed);
    assertThat(queue.getAttributes().getDelayMessages()).isEqualTo(1);
    Message first = queue.popMessage(10);
    String shortLived = queue.changeMessageVisibilityTimeout(first.getReceiptHandle(), 1);
    Message second = queue.popMessage(10);
    assertThat(second.getMessageId()).isEqualTo(first.getMessageId());
    assertThat(second.getDequeueCount()).isEqualTo(2);
    assertRefused("MessageNotExist", () -> queue.deleteMessage(shortLived));
  }

  @Test
  void holdsManyLongPollsAtOnce() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<Message>> polls = new ArrayList<>();
    for (int i = 0; i < 64; i++) {
      polls.add(threads.submit(() -> queue.popMessage(30)));
    }
    threads.shutdown();
    await().until(() -> counter("openPolls") == 64);
    send(64);
    Set<String> bodies = new HashSet<>();
    for (Future<Message> poll : polls) {
      bodies.add(poll.get().getMessageBodyAsRawString());
    }
    assertThat(bodies).hasSize(64);
    assertThat(counter("peakPolls")).isEqualTo(64);
  }

  @Test
  void aBatchDeleteNamesOnlyItsFailures() throws Exception {
    send(16);
    List<String> handles = receiveHandles();
    control("faults?operation=DELETE&fault=FAILED_HANDLE&times=2");
    assertThatThrownBy(() -> queue.batchDeleteMessage(handles))
        .cause()
        .isInstanceOfSatisfying(
            BatchDeleteException.class,
            e -> assertThat(e.getErrorMessages()).containsOnlyKeys(handles.subList(0, 2)));
    assertThat(counter("deleted")).isEqualTo(14);
    assertThat(counter("peakUndeleted")).isEqualTo(16);
  }

  @Test
  void losesAReplyExpiresHandlesAndRedelivers() throws Exception {
    send(16);
    List<String> expired = receiveHandles();
    control("expire");
    assertRefused("MessageNotExist", () -> queue.deleteMessage(expired.get(0)));
    List<String> handles = receiveHandles();
    control("faults?operation=DELETE&fault=LOST_REPLY");
    control("faults?operation=DELETE&fault=REDELIVER&times=3");
    assertThatExceptionOfType(ClientException.class)
        .isThrownBy(() -> queue.batchDeleteMessage(handles));
    assertThat(counter("deleted")).isEqualTo(16);
    assertThat(queue.batchPopMessage(16))
        .extracting(Message::getDequeueCount)
        .containsExactly(3, 3, 3);
  }

  @Test
  void scattersBatches() throws Exception {
    send(160);
    control("faults?operation=RECEIVE&fault=SCATTER&times=1000");
    List<Integer> numbers = new ArrayList<>();
    while (numbers.size() < 160) {
      List<Message> batch = queue.batchPopMessage(16);
      assertThat(batch).hasSizeBetween(1, 15);
      batch.forEach(each -> numbers.add(Integer.valueOf(each.getMessageBodyAsRawString())));
    }
    assertThat(numbers).doesNotHaveDuplicates().isNotEqualTo(numbers.stream().sorted().toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"THROTTLE", "INTERNAL_ERROR", "DENY", "BAD_GATEWAY", "HANG", "DELAY"})
  void failsAsOftenAsAsked(String fault) throws Exception {
    send(16);
    ClientConfiguration impatient = new ClientConfiguration();
    impatient.setSocketTimeout(500);
    CloudQueue hurried = client("sandbox-id", "sandbox-secret", impatient).getQueueRef("q");
    control("faults?operation=PEEK&argument=5000&fault=" + fault);
    assertThatThrownBy(() -> hurried.batchPeekMessage(16))
        .isInstanceOfAny(
            ClientException.class, ServiceException.class, ServiceHandlingRequiredException.class);
    assertThat(queue.batchPeekMessage(16)).hasSize(16);
    assertThat(counter("fired.PEEK." + fault)).isEqualTo(1);
  }

  /** Shows that the fault is a real test of a client that claims to be hardened. */
  @Test
  void anExternalEntityMakesTheStockSdkReadAFile(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("marker"), "from the file");
    control("faults?operation=RECEIVE&fault=EXTERNAL_ENTITY&argument=" + file);
    assertThat(queue.batchPopMessage(1).get(0).getMessageBodyAsRawString())
        .isEqualTo("from the file");
  }

  private DefaultMNSClient client(String id, String secret, ClientConfiguration settings) {
    DefaultMNSClient client =
        new DefaultMNSClient(server.url(), id, secret, settings, "cn-hangzhou");
    clients.add(client);
    return client;
  }

  private static ClientConfiguration signing(SignVersion version) {
    ClientConfiguration settings = new ClientConfiguration();
    settings.setSignatureVersion(version);
    return settings;
  }

  private static QueueMeta attributes(DefaultMNSClient client) throws Exception {
    return client.getQueueRef("q").getAttributes();
  }

  private static Message message(String body) {
    Message message = new Message();
    message.setMessageBodyAsRawString(body);
    return message;
  }

  private void send(int count) throws Exception {
    for (int from = 0; from < count; from += 16) {
      queue.batchPutMessage(
          IntStream.range(from, from + 16).mapToObj(n -> message("" + n)).toList());
    }
  }

  private List<String> receiveHandles() throws Exception {
    return queue.batchPopMessage(16).stream().map(Message::getReceiptHandle).toList();
  }

  private static void assertRefused(String code, ThrowingCallable call) {
    assertThatThrownBy(call).hasFieldOrPropertyWithValue("errorCode", code);
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(server.url() + path));
  }

  private static String bodyOf(HttpRequest.Builder request) throws Exception {
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()).body();
  }

  private void control(String action) throws Exception {
    assertThat(bodyOf(request("/control/q/" + action).POST(HttpRequest.BodyPublishers.noBody())))
        .isEmpty();
  }

  private long counter(String name) throws Exception {
    return new ObjectMapper().readTree(bodyOf(request("/control/q/counters"))).path(name).asLong();
  }

  /** The SDK can neither date a request nor send XML of our choosing. */
  private String signedSend(Instant time, String xml) throws Exception {
    String path = "/queues/q/messages";
    String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(time.atOffset(ZoneOffset.UTC));
    Mac mac = Mac.getInstance("HmacSHA1");
    mac.init(new SecretKeySpec("sandbox-secret".getBytes(UTF_8), "HmacSHA1"));
    byte[] signature = mac.doFinal(("POST\n\n\n" + date + "\n" + path).getBytes(UTF_8));
    return bodyOf(
        request(path)
            .header("Date", date)
            .header(
                "Authorization", "MNS sandbox-id:" + Base64.getEncoder().encodeToString(signature))
            .POST(HttpRequest.BodyPublishers.ofString(xml)));
  }
}

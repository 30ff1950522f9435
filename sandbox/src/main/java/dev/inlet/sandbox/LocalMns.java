package dev.inlet.sandbox;

import dev.inlet.sandbox.mns.MnsServer;
import java.util.Map;

/** The MNS server as a part of the sandbox. */
record LocalMns(MnsServer server) implements Service {
  @Override
  public Map<String, String> urls() {
    return Map.of("mnsUrl", server.url());
  }

  @Override
  public void close() {
    server.close();
  }
}

package dev.inlet.it.fault;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Passes connections on to another loopback port, until the line is cut. */
final class LoopbackProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket server = new ServerSocket(0, 50, LOOPBACK);
  private final Set<Socket> open = ConcurrentHashMap.newKeySet();
  private final int target;
  private boolean cut;

  LoopbackProxy(int target) throws IOException {
    this.target = target;
    inBackground(this::serve);
  }

  int port() {
    return server.getLocalPort();
  }

  /** Closes every connection, and each new one. Returns how many sockets were open. */
  synchronized int cut() {
    cut = true;
    int sockets = open.size();
    open.forEach(this::hangUp);
    return sockets;
  }

  synchronized void mend() {
    cut = false;
  }

  private void serve() {
    while (!server.isClosed()) {
      try {
        connect(server.accept());
      } catch (IOException e) {
        // The proxy was closed, which ends the loop.
      }
    }
  }

  private synchronized void connect(Socket client) {
    if (cut) {
      hangUp(client);
      return;
    }
    try {
      Socket behind = new Socket(LOOPBACK, target);
      open.addAll(List.of(client, behind));
      inBackground(() -> pass(client, behind));
      inBackground(() -> pass(behind, client));
    } catch (IOException serverIsDown) {
      hangUp(client);
    }
  }

  private void pass(Socket from, Socket to) {
    try {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      // One end has gone, and the other is to follow.
    } finally {
      hangUp(from);
      hangUp(to);
    }
  }

  private void hangUp(Socket socket) {
    open.remove(socket);
    org.apache.flink.util.IOUtils.closeQuietly(socket);
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "loopback-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    server.close();
    cut();
  }
}

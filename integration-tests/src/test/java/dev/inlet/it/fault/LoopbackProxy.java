package dev.inlet.it.fault;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Passes connections on to another loopback port, until the line is cut or goes silent. */
final class LoopbackProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket server = new ServerSocket(0, 50, LOOPBACK);
  private final Set<Socket> open = ConcurrentHashMap.newKeySet();
  private final int target;
  private boolean cut;
  private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
  private final AtomicLong swallowed = new AtomicLong();
  private boolean silent;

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

  /** Swallows what is sent on every connection, and on each new one. */
  synchronized void blackHole() {
    silent = true;
    swallowed.set(0);
    silenced.addAll(open);
  }

  boolean isInUse() {
    return !open.isEmpty();
  }

  long swallowedBytes() {
    return swallowed.get();
  }

  /** Passes new connections on again, and resets those that were silenced. */
  synchronized void mend() {
    List.copyOf(silenced).forEach(this::hangUp);
    mendNewConnections();
  }

  /** Leaves the silenced connections open, until their clients give up. */
  synchronized void mendNewConnections() {
    cut = false;
    silent = false;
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
      if (silent) {
        silenced.addAll(List.of(client, behind));
      }
      inBackground(() -> pass(client, behind));
      inBackground(() -> pass(behind, client));
    } catch (IOException serverIsDown) {
      hangUp(client);
    }
  }

  private void pass(Socket from, Socket to) {
    try {
      to.setTcpNoDelay(true);
      byte[] bytes = new byte[8192];
      for (int count = from.getInputStream().read(bytes);
          count >= 0;
          count = from.getInputStream().read(bytes)) {
        if (silenced.contains(from)) {
          swallowed.addAndGet(count);
        } else {
          to.getOutputStream().write(bytes, 0, count);
        }
      }
    } catch (IOException e) {
      // One end has gone, and the other is to follow.
    } finally {
      hangUp(from);
      hangUp(to);
    }
  }

  private void hangUp(Socket socket) {
    open.remove(socket);
    silenced.remove(socket);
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

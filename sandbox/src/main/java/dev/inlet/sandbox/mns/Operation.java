package dev.inlet.sandbox.mns;

/** The calls on an existing queue. A batch call and its single form are one operation. */
enum Operation {
  ATTRIBUTES,
  SEND,
  RECEIVE,
  PEEK,
  DELETE,
  CHANGE_VISIBILITY;

  static Operation onMessages(Request request) {
    return switch (request.method()) {
      case "POST" -> SEND;
      case "GET" -> request.parameter("peekonly").orElse("").equals("true") ? PEEK : RECEIVE;
      case "DELETE" -> DELETE;
      case "PUT" -> CHANGE_VISIBILITY;
      default -> throw Refusal.unknownCall(request);
    };
  }
}

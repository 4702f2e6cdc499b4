package io.skerry.s3.http;

import java.io.IOException;
import java.util.function.IntFunction;

/** The application. It is called on a connection's virtual thread, which is never interrupted. */
public interface HttpHandler {
    /** Answers a request. If this throws, or leaves the response unfinished, the connection is closed. */
    void handle(Exchange exchange) throws IOException;

    /** Answers a client from which no request could be taken. */
    void reject(HttpFault fault, IntFunction<Response> respond) throws IOException;
}

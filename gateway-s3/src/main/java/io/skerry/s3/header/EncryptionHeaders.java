package io.skerry.s3.header;

import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.api.internal.Digests;
import io.skerry.api.setting.CustomerKey;
import io.skerry.api.setting.Encryption;
import io.skerry.s3.http.Response;
import io.skerry.s3.protocol.Checksums;
import io.skerry.s3.protocol.Names;
import io.skerry.s3.protocol.S3Error;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** SSE-S3, SSE-KMS and SSE-C. No message here repeats any part of a customer's key. */
public final class EncryptionHeaders {
    public static final String ALGORITHM = "x-amz-server-side-encryption";
    public static final String KEY_ID = ALGORITHM + "-aws-kms-key-id";
    public static final String CUSTOMER_KEY = ALGORITHM + "-customer-key";
    public static final String SOURCE_CUSTOMER_KEY = "x-amz-copy-source-server-side-encryption-customer-key";

    private record CustomerHeaders(String algorithm, String key, String md5) {
        static CustomerHeaders beside(String key) {
            return new CustomerHeaders(key.replace("-key", "-algorithm"), key, key + "-md5");
        }
    }

    private static final CustomerHeaders OWN = CustomerHeaders.beside(CUSTOMER_KEY);
    private static final CustomerHeaders SOURCE = CustomerHeaders.beside(SOURCE_CUSTOMER_KEY);

    private EncryptionHeaders() {}

    /** What a write asks to be sealed under, or null if it leaves that to the bucket. */
    static @Nullable Encryption read(HttpHeaders headers, boolean hasCustomerKey) {
        String algorithm = headers.get(ALGORITHM, "");
        String keyId = headers.get(KEY_ID, "");
        if (algorithm.isEmpty() && keyId.isEmpty()) {
            return hasCustomerKey ? Encryption.CUSTOMER : null;
        }
        if (hasCustomerKey) {
            throw S3Error.INVALID_ARGUMENT.because("A request with a customer key may not have " + ALGORITHM + ".");
        }
        return Names.encryption(algorithm, keyId);
    }

    public static @Nullable CustomerKey customerKey(HttpHeaders headers) {
        return customerKey(headers, OWN);
    }

    public static @Nullable CustomerKey sourceCustomerKey(HttpHeaders headers) {
        return customerKey(headers, SOURCE);
    }

    public static void write(Encryption encryption, HttpHeaders request, Response response) {
        switch (encryption.kind()) {
            case BUCKET -> response.header(ALGORITHM, Names.AES256);
            case NAMED -> response.header(ALGORITHM, Names.KMS).header(KEY_ID, encryption.keyName());
            case CUSTOMER -> {
                response.header(OWN.algorithm(), Names.AES256);
                String md5 = request.get(OWN.md5());
                if (md5 != null) {
                    response.header(CUSTOMER_KEY + "-MD5", md5);
                }
            }
        }
    }

    private static @Nullable CustomerKey customerKey(HttpHeaders headers, CustomerHeaders names) {
        String algorithm = headers.get(names.algorithm());
        String key = headers.get(names.key());
        String md5 = headers.get(names.md5());
        if (algorithm == null && key == null && md5 == null) {
            return null;
        }
        if (algorithm == null || key == null || md5 == null) {
            throw S3Error.INVALID_ARGUMENT.because(
                    "A customer key needs all of " + names.algorithm() + ", " + names.key() + " and " + names.md5()
                            + ".");
        }
        if (!algorithm.equals(Names.AES256)) {
            throw S3Error.INVALID_ENCRYPTION_ALGORITHM.because(names.algorithm() + " must be " + Names.AES256 + ".");
        }
        byte[] secret = Checksums.decode(key, CustomerKey.BYTES);
        if (secret == null) {
            throw S3Error.INVALID_ARGUMENT.because(names.key() + " must be " + CustomerKey.BYTES + " bytes in base64.");
        }
        if (!Arrays.equals(Digests.md5().digest(secret), Checksums.decode(md5, 16))) {
            throw S3Error.INVALID_ARGUMENT.because(names.md5() + " is not the MD5 of the key, in base64.");
        }
        return new CustomerKey(secret);
    }
}

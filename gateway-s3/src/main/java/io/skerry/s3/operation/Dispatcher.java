package io.skerry.s3.operation;

import io.skerry.s3.body.Payload;
import io.skerry.s3.protocol.S3Error;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Hands a request to the code for its operation. */
public final class Dispatcher {
    /** Listings and request documents are held in memory, so only this many of each are worked on at once. */
    private static final int DOCUMENTS = 16;
    private static final Duration DOCUMENT_WAIT = Duration.ofSeconds(20);
    /** What is read, and then ignored, of a body where the operation has none. */
    private static final int STRAY_BODY_BYTES = 4096;

    /** Apart from the documents, whose turns last for as long as their bodies take to arrive. */
    private final Semaphore listings = new Semaphore(DOCUMENTS, true);
    private final Semaphore documents = new Semaphore(DOCUMENTS, true);

    private interface Action {
        void perform(S3Request request) throws IOException;
    }

    public void perform(Operation operation, S3Request request) throws IOException {
        RequestFeatures.check(operation, request);
        switch (operation) {
            case LIST_BUCKETS -> listing(request, Buckets::list);
            case CREATE_BUCKET -> Buckets.create(request);
            case HEAD_BUCKET -> bodiless(request, Buckets::head);
            case DELETE_BUCKET -> bodiless(request, Buckets::delete);
            case GET_BUCKET_LOCATION -> bodiless(request, FixedSettings::location);
            case GET_BUCKET_VERSIONING -> bodiless(request, FixedSettings::versioning);
            case GET_BUCKET_ACL -> bodiless(request, FixedSettings::bucketAcl);
            case GET_BUCKET_CONFIGURATION -> bodiless(request, FixedSettings::absentConfiguration);
            case LIST_OBJECTS -> listing(request, Listings::objects);
            case LIST_OBJECTS_V2 -> listing(request, Listings::objectsV2);
            case LIST_OBJECT_VERSIONS -> listing(request, Listings::versions);
            case GET_OBJECT, HEAD_OBJECT -> bodiless(request, Reads::get);
            case GET_OBJECT_ACL -> bodiless(request, FixedSettings::objectAcl);
            case GET_OBJECT_TAGGING -> bodiless(request, FixedSettings::objectTagging);
            case PUT_OBJECT -> Writes.putObject(request);
            case COPY_OBJECT -> bodiless(request, Copies::copyObject);
            case DELETE_OBJECT -> bodiless(request, Deletes::one);
            case DELETE_OBJECTS -> inTurn(documents, request, Deletes::many);
            case CREATE_MULTIPART_UPLOAD -> bodiless(request, Uploads::create);
            case UPLOAD_PART -> Writes.uploadPart(request);
            case UPLOAD_PART_COPY -> bodiless(request, Copies::copyPart);
            case COMPLETE_MULTIPART_UPLOAD -> inTurn(documents, request, Uploads::complete);
            case ABORT_MULTIPART_UPLOAD -> bodiless(request, Uploads::abort);
            case LIST_PARTS -> listing(request, UploadListings::parts);
            case LIST_MULTIPART_UPLOADS -> listing(request, UploadListings::uploads);
        }
    }

    /** Even an empty body is read: its hash was signed, and the client may be waiting for 100 Continue. */
    private static void bodiless(S3Request request, Action action) throws IOException {
        new Payload(request.exchange(), request.signer(), false).readAll(STRAY_BODY_BYTES);
        action.perform(request);
    }

    private void listing(S3Request request, Action action) throws IOException {
        bodiless(request, _ -> inTurn(listings, request, action));
    }

    private static void inTurn(Semaphore turns, S3Request request, Action action) throws IOException {
        if (!awaitTurn(turns)) {
            throw S3Error.SLOW_DOWN.because("Too many requests of this kind are running. Try again.");
        }
        try {
            action.perform(request);
        } finally {
            turns.release();
        }
    }

    private static boolean awaitTurn(Semaphore turns) {
        try {
            return turns.tryAcquire(DOCUMENT_WAIT.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}

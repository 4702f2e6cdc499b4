package io.skerry.api;

/**
 * How a bucket stores its data.
 *
 * @param dedup whether equal chunks within the bucket are stored once. It is fixed when the bucket is created.
 * @param deviceClass where its pieces go, as far as there are enough nodes with such a device
 */
public record BucketSettings(boolean dedup, Protection protection, DeviceClass deviceClass) {
    public static final BucketSettings DEFAULT = new BucketSettings(false, Protection.DEFAULT, DeviceClass.FAST);

    public BucketSettings withDedup(boolean value) {
        return new BucketSettings(value, protection, deviceClass);
    }

    public BucketSettings withProtection(Protection value) {
        return new BucketSettings(dedup, value, deviceClass);
    }

    public BucketSettings withDeviceClass(DeviceClass value) {
        return new BucketSettings(dedup, protection, value);
    }
}

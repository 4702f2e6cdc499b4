"""usage: ENDPOINT SOURCE TARGET. Uploads a folder with boto3, copies it on the server, and downloads the copy."""

import sys
import urllib.request
from pathlib import Path

import boto3

# No file can have these names, so the folder does not cover them.
UNFILEABLE_KEYS = ["a", "a/b", "a//b", "/a", "a/", "a/../b", "./a", "line\nbreak", "what?*", "k" * 1024]


def keys_of(s3, bucket):
    pages = s3.get_paginator("list_objects_v2").paginate(Bucket=bucket)
    return [entry["Key"] for page in pages for entry in page.get("Contents", [])]


def round_trip_folder(s3, source, target):
    s3.create_bucket(Bucket="files")
    names = sorted((str(path.relative_to(source)) for path in source.rglob("*") if path.is_file()), key=str.encode)
    for name in names:
        s3.upload_file(source / name, "files", name)
    assert keys_of(s3, "files") == names
    assert any("-" in s3.head_object(Bucket="files", Key=name)["ETag"] for name in names), "no multipart upload"
    for name in names:
        s3.copy({"Bucket": "files", "Key": name}, "files", f"copy/{name}")
        s3.delete_object(Bucket="files", Key=name)
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        s3.download_file("files", f"copy/{name}", target / name)


def round_trip_keys(s3):
    s3.create_bucket(Bucket="keys")
    for key in UNFILEABLE_KEYS:
        s3.put_object(Bucket="keys", Key=key, Body=key.encode(), Metadata={"colour": "blue"})
    assert keys_of(s3, "keys") == sorted(UNFILEABLE_KEYS, key=str.encode)
    for key in UNFILEABLE_KEYS:
        reply = s3.get_object(Bucket="keys", Key=key)
        assert (reply["Body"].read(), reply["Metadata"]) == (key.encode(), {"colour": "blue"}), key
    assert s3.get_object(Bucket="keys", Key="a/../b", Range="bytes=1-3")["Body"].read() == b"/.."
    with urllib.request.urlopen(s3.generate_presigned_url("get_object", {"Bucket": "keys", "Key": "a/b"})) as reply:
        assert reply.read() == b"a/b"
    s3.delete_objects(Bucket="keys", Delete={"Objects": [{"Key": key} for key in UNFILEABLE_KEYS]})
    s3.delete_bucket(Bucket="keys")


if __name__ == "__main__":
    client = boto3.client("s3", endpoint_url=sys.argv[1])
    round_trip_folder(client, Path(sys.argv[2]), Path(sys.argv[3]))
    round_trip_keys(client)

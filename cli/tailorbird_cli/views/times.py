"""Times as people read them."""

from datetime import UTC

from google.protobuf.timestamp_pb2 import Timestamp


def local_time(time: Timestamp) -> str:
    return time.ToDatetime(UTC).astimezone().strftime("%Y-%m-%d %H:%M")

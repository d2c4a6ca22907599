"""Prints a Chronicle standup over gRPC.

    pip install -r requirements.txt
    CHRONICLE_TOKEN=... python standup.py insights.example.com:7421

The message types come from the server's reflection service, so there is nothing to generate.
"""

import argparse
import os
from typing import Any

import grpc
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

SERVICE = "chronicle.v1.InsightsService"


def get_standup(channel: grpc.Channel, token: str, since: str) -> Any:
    pool = DescriptorPool(ProtoReflectionDescriptorDatabase(channel))
    method = pool.FindServiceByName(SERVICE).methods_by_name["GetStandup"]
    request_type: Any = GetMessageClass(method.input_type)
    call = channel.unary_unary(
        f"/{SERVICE}/{method.name}",
        request_serializer=request_type.SerializeToString,
        response_deserializer=GetMessageClass(method.output_type).FromString,
    )
    return call(
        request_type(since=since),
        metadata=(("authorization", f"Bearer {token}"),),
        timeout=10,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Print a Chronicle standup.")
    parser.add_argument("address", help="the insights service's gRPC address")
    parser.add_argument("--since", default="24h")
    parser.add_argument("--plaintext", action="store_true", help="for loopback only")
    args = parser.parse_args()

    channel = (
        grpc.insecure_channel(args.address)
        if args.plaintext
        else grpc.secure_channel(args.address, grpc.ssl_channel_credentials())
    )
    with channel:
        standup = get_standup(channel, os.environ["CHRONICLE_TOKEN"], args.since)
    for item in standup.items:
        print(f"{item.repository!r} {item.summary!r} {item.reason!r}")


if __name__ == "__main__":
    main()

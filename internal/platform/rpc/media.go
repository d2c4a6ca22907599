package rpc

import "google.golang.org/protobuf/encoding/protojson"

// JSON is how responses are written, by the gateway and by the command line alike. Empty lists
// and zeros are spelled out, so that a response has the same shape whatever it holds.
var JSON = protojson.MarshalOptions{EmitDefaultValues: true}

// ProtobufType is the media type of a binary message over HTTP.
const ProtobufType = "application/x-protobuf"

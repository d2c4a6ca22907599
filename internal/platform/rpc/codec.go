package rpc

import (
	"fmt"

	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// codec is gRPC's own, except that it reads requests with Decode.
type codec struct {
	encoding.CodecV2
}

func newCodec() codec { return codec{encoding.GetCodecV2(grpcproto.Name)} }

// encoded is a request that is to be decoded later.
type encoded []byte

func (codec) Unmarshal(data mem.BufferSlice, into any) error {
	if wire, ok := into.(*encoded); ok {
		*wire = data.Materialize()
		return nil
	}
	message, ok := into.(proto.Message)
	if !ok {
		return fmt.Errorf("cannot decode into %T", into)
	}
	buffer := data.MaterializeToBuffer(mem.DefaultBufferPool())
	defer buffer.Free()
	return Decode(buffer.ReadOnlyData(), message)
}
